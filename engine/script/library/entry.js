// What Kettle puts in the scope of a job's script.

const {text} = ladle;
const FACTS = {
  errors: 'NrErrors',
  exit_status: 'ExitStatus',
  nr: 'EntryNr',
  lines_read: 'NrLinesRead',
  lines_written: 'NrLinesWritten',
  lines_input: 'NrLinesInput',
  lines_output: 'NrLinesOutput',
  lines_updated: 'NrLinesUpdated',
  lines_rejected: 'NrLinesRejected',
  lines_deleted: 'NrLinesDeleted',
  files_retrieved: 'NrFilesRetrieved',
};

class Row {
  constructor(fields, values) { Object.assign(this, {fields, values}); }
  size() { return this.values.length; }
  getData() { return this.values; }
  getRowMeta() { return this.fields; }
  getValueMeta(index) { return this.fields.getValueMeta(index); }
}
for (const getter of ladle.GETTERS)
  Row.prototype[getter] = function(
      ...given) { return this.fields.read(getter, this.values, ...given); };

function readRows(sheet) {
  const rows = new ladle.ArrayList();
  while (!sheet.ended) {
    const fields = sheet.takeFields();
    for (let left = sheet.next(); left > 0; left--)
      rows.add(new Row(fields, sheet.take(fields.size())));
  }
  return rows;
}

const job = {
  getVariable: (name, fallback = null) => text(ladle.getVariable(name) ?? fallback),
  setVariable: (name, value) => ladle.setVariable(name, value, 0),
  environmentSubstitute: value => text(ladle.expand(value)),
  getParameterValue: name => text(ladle.getParameter(name)),
  getJobname: () => text(ladle.getDocumentName()),
  getName: () => job.getJobname(),
  getJobMeta: () => job,
};

ladle.test = ladle.guard((source, name, bytes) => {
  const sheet = new ladle.Sheet(bytes), succeeded = sheet.next();
  const files = ladle.ArrayList.from(
      sheet.take(sheet.next()), path => ({getFile: () => new ladle.File(path)}));
  const result = {getResult: () => succeeded, getResultFilesList: () => files};
  for (const [variable, getter] of Object.entries(FACTS)) {
    const fact = globalThis[variable] = sheet.next();
    result['get' + getter] = () => fact;
  }
  const rows = readRows(sheet);
  result.getRows = () => rows;
  Object.assign(
      globalThis,
      {rows, previous_result: result, parent_job: job, _entry_: job, is_windows: false});
  return ladle.run(source ?? '', name);
});
