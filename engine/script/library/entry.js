// What Kettle puts in the scope of a job's script.

// The variable and the property of each count, in the order of find_count() in script-result.c.
const COUNTS = {
  errors: 'NrErrors',
  exit_status: 'ExitStatus',
  nr: 'EntryNr',
  files_retrieved: 'NrFilesRetrieved',
  lines_read: 'NrLinesRead',
  lines_written: 'NrLinesWritten',
  lines_input: 'NrLinesInput',
  lines_output: 'NrLinesOutput',
  lines_updated: 'NrLinesUpdated',
  lines_rejected: 'NrLinesRejected',
  lines_deleted: 'NrLinesDeleted',
};
ladle.COUNTS = Object.values(COUNTS);

ladle.test = ladle.guard((source, name, bytes) => {
  const [succeeded, ...counts] = ladle.readAll(bytes);
  let result = null;
  const getResult = () => result ??= new ladle.Result({succeeded, counts});

  Object.keys(COUNTS).forEach((variable, i) => globalThis[variable] = counts[i]);
  globalThis.is_windows = false;
  // A loop over many rows should not pay for them in a script that names none.
  ladle.defineLazily(globalThis, 'rows', () => getResult().getRows().toArray());
  ladle.defineLazily(globalThis, 'previous_result', getResult);
  ladle.defineLazily(globalThis, 'parent_job', () => ladle.findRunning(0));
  ladle.defineLazily(globalThis, '_entry_', () => new ladle.Entry(name));

  const answer = ladle.run(source ?? '', name);
  if (result) ladle.Result.save(result);
  return answer;
});
