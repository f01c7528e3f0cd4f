// Runs a step's scripts on a batch of rows. script/transformer.c is the other half.

// What goes back is a list of cells: what it is, a field or a row, and a number.
const [NULL, NUMBER, TEXT, PASS, PUT, REJECT, STOP] = [0, 1, 2, 3, 4, 5, 6];
const MAX_CELLS = 1 << 16, MAX_TEXT = 1 << 20;
const [CONTINUE, SKIP, ABORT, ERROR] = [0, 1, -1, -2];

let cells = new Float64Array(3 * 1024), used = 0, texts = '';
let input, output, compatible, stopsAtError, results, bound, tabs, transform, bind, collect;
let rowIndex = 0, cachedRow = null, shownRow = null, values = [], watchesStatus = null,
    started = false;
const metas = {};
const counts = {
  r: 0,
  w: 0,
  e: 0
};

function write(kind, place, number) {
  if (used == cells.length) {
    const larger = new Float64Array(2 * used);
    larger.set(cells);
    cells = larger;
  }
  cells[used++] = kind;
  cells[used++] = place;
  cells[used++] = number;
}

function writeText(kind, place, value) {
  // The space keeps half a pair from joining the next text's first unit.
  texts += value + ' ';
  write(kind, place, value.length);
}

function flush() {
  const sent = [cells.subarray(0, used), texts];
  [used, texts] = [0, ''];
  ladle.deliver(...sent);
}

function act(kind) {
  counts.w++;
  write(kind, rowIndex, 0);
  if (used > MAX_CELLS || texts.length > MAX_TEXT) flush();
}

function set(place, value) {
  const field = output[place];
  if (typeof value == 'string' && field.type == 'String') return writeText(TEXT, place, value);
  if (typeof value == 'number' && field.type == 'Number') return write(NUMBER, place, value);
  if (typeof value == 'number' && field.type == 'Integer')
    return write(NUMBER, place, Math.trunc(value) || 0);
  if (field.type == 'String' && value !== null) return writeText(TEXT, place, String(value));
  const cell = ladle.toCell(value, field);
  if (cell === null) return write(NULL, place, 0);
  return typeof cell == 'string' ? writeText(TEXT, place, cell) : write(NUMBER, place, cell);
}

// Whatever `work` has written is dropped if it fails.
function writeWhole(work, given) {
  const usedBefore = used, textsBefore = texts;
  try {
    work(given);
  } catch (thrown) {
    [used, texts] = [usedBefore, textsBefore];
    throw thrown;
  }
}

const readRow = () => cachedRow ??=
    new ladle.Sheet(ladle.readRow(rowIndex)).takeObjects(input.length);

// Values that are the input's own stay in C.
function putRow(row) {
  if (!Array.isArray(row)) ladle.refuseArgument('putRow', row);
  writeWhole(() => output.forEach((field, i) => {
    if (i >= input.length || row[i] !== readRow()[i] || field.type != input[i].type)
      set(i, row[i] ?? null);
  }));
  act(PUT);
}

// A script that sees Values may change the row through them.
// An empty String is a null Value, and so a change.
function track(place, object) {
  if (!values[place]) {
    const value = ladle.Value.fromField(input[place], object);
    values[place] = {
      value,
      stamp: object !== null && value.isNull() ? '' : ladle.Value.stamp(value)
    };
  }
  return values[place].value;
}

function makeRow() {
  if (compatible) return new ladle.Row(metas.input, place => track(place, readRow()[place]));
  return shownRow = [...readRow()];
}

// As in Kettle, a Value goes back even over a result that replaces its field.
function writeValues() {
  values.forEach(({value, stamp}, place) => {
    const {type} = output[place];
    const isReplaced = results.some(([, target]) => target == place);
    if (isReplaced ? type != input[place].type : ladle.Value.stamp(value) === stamp) return;
    set(place, value.isNull() ? null : ladle.Value.readAs(value, type));
  });
}

function writeShownRow() {
  cachedRow.forEach((first, place) => {
    if (shownRow[place] !== first && !results.some(([, target]) => target == place))
      set(place, shownRow[place] ?? null);
  });
}

function writeResults() {
  if (shownRow !== null) writeShownRow();
  collect();
  if (compatible) writeValues();
}

// Each field and result gets a line of its own, so that its variable is found when this compiles.
function generate(lines, helpers) {
  return new Function('$l', `return function ($s) {${lines.join(';\n')}}`)(helpers);
}

const reference = name => ladle.isVariable(name) ? name : `globalThis[${JSON.stringify(name)}]`;

function compileBinding(seesRow) {
  const box = value => value === null ? null : Object(value);
  const isTold = ladle.findToldObjects(tabs.map(tab => tab.source));
  const read = place => {
    if (compatible) {
      // Only a BigNumber needs Java's object to be exact.
      return `$l.track(${place}, $s.${input[place].type == 'BigNumber' ? 'nextObject' : 'next'}())`;
    }
    return isTold(input[place].name) ? '$l.box($s.next())' : '$s.next()';
  };
  const lines = bound.map(place => `${reference(input[place].name)} = ${read(place)}`);
  for (const name of bound.map(place => input[place].name).filter(ladle.isVariable))
    ladle.evaluate(`var ${name}`, '');
  return generate([seesRow ? 'row = $l.makeRow()' : '', ...lines], {box, track, makeRow});
}

function compileResults() {
  const miss = (place, name) => output[place].type == 'String' ? null : ladle.missVariable(name);
  return generate(
      results.map(([name, place]) => {
        const quoted = JSON.stringify(name);
        return `$l.set(${place}, typeof ${reference(name)} != 'undefined' || ${
            quoted} in globalThis ? ${reference(name)} : $l.miss(${place}, ${quoted}))`;
      }),
      {set, miss});
}

function runTab(kind) {
  const tab = tabs.findLast(other => other.kind == kind);
  if (tab) ladle.run(tab.source, tab.name);
}

ladle.prepare = ladle.guard(bytes => {
  const sheet = new ladle.Sheet(bytes);
  const takeList = read => Array.from({length: sheet.next()}, read);
  const [stepName, copy] = sheet.take(2);
  [compatible, stopsAtError] = sheet.take(2);
  [input, output] = [sheet.takeFields(0), sheet.takeFields(1)];
  ladle.defineLazily(metas, 'input', () => new ladle.RowMeta(input));
  ladle.defineLazily(metas, 'output', () => new ladle.RowMeta(output));
  ladle.longFields = new Set(
      input.filter(({type}) => type == 'Integer' || type == 'BigNumber').map(({name}) => name));
  tabs =
      takeList(() => ({kind: sheet.next(), name: sheet.next() ?? '', source: sheet.next() ?? ''}));
  results = takeList(() => sheet.take(2));
  bound = takeList(() => sheet.next());

  ladle.define(globalThis, {
    CONTINUE_TRANSFORMATION: CONTINUE,
    SKIP_TRANSFORMATION: SKIP,
    ABORT_TRANSFORMATION: ABORT,
    ERROR_TRANSFORMATION: ERROR,
    _TransformationName_: ladle.getDocumentName(),
    putRow,
    getInputRowMeta: () => metas.input,
    getOutputRowMeta: () => metas.output,
    getProcessCount: kind => counts[String(kind).toLowerCase()] ?? 0,
    createRowCopy: size => Array.from(
        {length: Math.max(size, input.length)}, (_, i) => (shownRow ?? readRow())[i] ?? null),
    LoadScriptFromTab: (...names) => tabs.filter(tab => names.some(name => name == tab.name))
                                         .forEach(tab => ladle.run(tab.source, tab.name)),
    fireToDB(connection, sql) {
      const sheet = new ladle.Sheet(ladle.query(connection, sql)), width = sheet.next(), rows = [];
      while (!sheet.ended) rows.push(sheet.takeObjects(width));
      return rows;
    },
  });
  ladle.defineLazily(globalThis, 'rowMeta', () => metas.input);
  ladle.defineLazily(
      globalThis, '_step_', () => new ladle.Step({name: stepName, copy, counts, metas, putRow}));
  // A start script may make strings that only the others compare.
  tabs.forEach(tab => ladle.noteComparisons(tab.source));
  const main = tabs.findLast(tab => tab.kind == 'transform') ?? {name: '', source: ''};
  transform = ladle.compile(main.source, main.name);
  bind = compileBinding(tabs.some(tab => /\b(?:row|eval)\b|LoadScriptFile/.test(tab.source)));
  collect = compileResults();
});

function processRow(sheet) {
  if (sheet.fault != null) throw new Error(sheet.fault);
  transform();
  watchesStatus ??= 'trans_Status' in globalThis;
  const status = watchesStatus ? globalThis.trans_Status | 0 : CONTINUE;
  if (status == CONTINUE) {
    writeWhole(writeResults);
    act(PASS);
  }
  return status;
}

ladle.process = ladle.guard((bytes, count) => {
  const sheet = new ladle.Sheet(bytes);
  let ended = false;
  for (let index = 0; index < count && !ended; index++) {
    rowIndex = index;
    cachedRow = sheet.fault = null;
    if (compatible) values = [];
    counts.r++;
    bind(sheet);
    if (!started) {
      started = true;
      runTab('start');
    }
    try {
      const status = processRow(sheet);
      if ((ended = status == ABORT || status == ERROR)) write(STOP, index, status == ERROR);
    } catch (thrown) {
      counts.e++;
      writeText(REJECT, index, ladle.describe(thrown));
      ended = stopsAtError;
    }
  }
  flush();
});

ladle.finish = ladle.guard(() => {
  runTab('end');
  flush();
});
