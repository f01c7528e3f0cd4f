// Runs a step's scripts on a batch of rows. script/transformer.c is the other half.

const {Value, JavaDate, isNumber, text} = ladle;

// What goes back is a list of cells: what it is, a field or a row, and a number.
const [NULL, NUMBER, TEXT, PASS, PUT, REJECT, STOP] = [0, 1, 2, 3, 4, 5, 6];
const MAX_CELLS = 1 << 16, MAX_TEXT = 1 << 20;
const [CONTINUE, SKIP, ABORT, ERROR] = [0, 1, -1, -2];

let cells = new Float64Array(3 * 1024), used = 0, texts = '';
let input, output, compatible, stopsAtError, results, bound, tabs, transform, bind, collect;
let rowIndex = 0, cachedRow = null, values = [], watchesStatus = null, started = false;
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

// A double's exact decimal value.
function expand(number) {
  let scale = 0;
  for (; !Number.isInteger(number); number *= 2) scale++;
  return `${BigInt(number) * 5n ** BigInt(scale)}E-${scale}`;
}

function toMillis(value) {
  if (value instanceof JavaDate || value instanceof Date) return value.getTime();
  return value instanceof ladle.JavaString ? ladle.parseDate(value, 'yyyy/MM/dd HH:mm:ss.SSS') :
                                             Math.round(ladle.readDouble(value));
}

const finite = (number, value, type) =>
    Number.isFinite(+number) ? +number : ladle.refuseValue(value, type);

// Each makes a number or a text of what is neither null nor undefined.
const CONVERTERS = {
  String: value => String(value),
  Integer: value => isNumber(value) ?
      Math.trunc(value) || 0 :
      ladle.readWhole(value instanceof ladle.JavaString ? value.trim() : value),
  Number: value =>
      isNumber(value) || value instanceof ladle.JavaNumber || value instanceof ladle.JavaString ?
      ladle.readDouble(value) :
      ladle.refuseValue(value, 'Number'),
  BigNumber: value => isNumber(value) ? expand(finite(value, value, 'BigNumber')) : String(value),
  Boolean: value =>
      typeof value.valueOf() == 'boolean' ? +value : ladle.refuseValue(value, 'Boolean'),
  Date: value => finite(toMillis(value), value, 'Date'),
  Timestamp: value => value instanceof ladle.Timestamp ? String(value) : CONVERTERS.Date(value),
  Binary: value => ladle.isBytes(value) ? ladle.toBase64(ladle.toBytes(value)) :
                                          ladle.refuseValue(value, 'Binary'),
  'Internet Address': value => String(value),
};

function set(place, value) {
  const field = output.fields[place];
  if (typeof value == 'string' && field.typeDesc == 'String') return writeText(TEXT, place, value);
  if (value instanceof Value && field.typeDesc != 'String') value = value.getAs(field.typeDesc);
  if (value === null || (value === undefined && field.typeDesc != 'String'))
    return write(NULL, place, 0);
  try {
    value = (CONVERTERS[field.typeDesc] ?? (() => ladle.refuseValue(value, field.typeDesc)))(value);
  } catch (thrown) {
    throw new Error(`${field.name}: ${thrown?.message ?? thrown}`);
  }
  return typeof value == 'string' ? writeText(TEXT, place, value) : write(NUMBER, place, value);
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

const readRow = () => cachedRow ??= ladle.readAll(ladle.readRow(rowIndex));

// Values that are the input's own stay in C, where they are exact.
function putRow(row) {
  writeWhole(() => output.fields.forEach((_, i) => {
    if (i >= input.size() || row[i] !== readRow()[i] ||
        output.fields[i].typeDesc != input.fields[i].typeDesc)
      set(i, row[i] ?? null);
  }));
  act(PUT);
}

// A script that sees Values may change the row through them.
function track(place, value) {
  values[place] ??= {first: value, object: new Value(input.fields[place], value)};
  return values[place].object;
}

function makeRow() {
  if (!compatible) return [...readRow()];
  const getValue = place => track(+place, readRow()[place]);
  return {
    getValue,
    size: () => input.size(),
    searchValueIndex: name => input.indexOfValue(name),
    searchValue: name => input.indexOfValue(name) < 0 ? null : getValue(input.indexOfValue(name)),
  };
}

function writeResults() {
  collect();
  if (compatible) {
    values.forEach(({first, object}, place) => {
      if (object.value !== first) set(place, object.getAs(output.fields[place].typeDesc));
    });
  }
}

// Each field and result gets a line of its own, so that its variable is found when this compiles.
function generate(lines, helpers) {
  return new Function('$l', `return function ($s) {${lines.join(';\n')}}`)(helpers);
}

const reference = name => ladle.isVariable(name) ? name : `globalThis[${JSON.stringify(name)}]`;

function compileBinding(seesRow) {
  const box = value => value === null ? null : Object(value);
  const read = place => compatible ? `$l.track(${place}, $s.next())` :
      tabs.some(tab => ladle.mayTellObject(tab.source, input.fields[place].name)) ?
                                     '$l.box($s.next())' :
                                     '$s.next()';
  const lines = bound.map(place => `${reference(input.fields[place].name)} = ${read(place)}`);
  for (const name of bound.map(place => input.fields[place].name).filter(ladle.isVariable))
    ladle.evaluate(`var ${name}`, '');
  return generate([seesRow ? 'row = $l.makeRow()' : '', ...lines], {box, track, makeRow});
}

function compileResults() {
  const miss = (place, name) => output.fields[place].isString() ? null : ladle.missVariable(name);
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

function makeStep(name, copy) {
  const variables = {
    getVariable: (variable, fallback = null) => text(ladle.getVariable(variable) ?? fallback),
    setVariable: (variable, value) => ladle.setVariable(variable, value, 0),
    environmentSubstitute: value => text(ladle.expand(value)),
  };
  const transformation = {
    ...variables,
    getName: () => text(ladle.getDocumentName()),
    setVariable: (variable, value) => ladle.setVariable(variable, value, 1),
  };
  const loggers = ['Minimal', 'Basic', 'Detailed', 'Debug', 'Rowlevel', 'Error'].map(
      level => ['log' + level, message => ladle.log(level, message)]);
  return {
    ...variables,
    ...Object.fromEntries(loggers),
    getStepname: () => text(name),
    getCopy: () => copy,
    getTrans: () => transformation,
    getTransMeta: () => transformation,
    getLinesRead: () => counts.r,
    getLinesWritten: () => counts.w,
    getInputRowMeta: () => input,
    getOutputRowMeta: () => output,
    putRow: (_, row) => putRow(row),
  };
}

ladle.prepare = ladle.guard(bytes => {
  const sheet = new ladle.Sheet(bytes);
  const takeList = read => Array.from({length: sheet.next()}, read);
  const [stepName, copy] = sheet.take(2);
  [compatible, stopsAtError] = sheet.take(2);
  [input, output] = [sheet.takeFields(), sheet.takeFields()];
  tabs =
      takeList(() => ({kind: sheet.next(), name: sheet.next() ?? '', source: sheet.next() ?? ''}));
  results = takeList(() => sheet.take(2));
  bound = takeList(() => sheet.next());

  ladle.define(globalThis, {
    CONTINUE_TRANSFORMATION: CONTINUE,
    SKIP_TRANSFORMATION: SKIP,
    ABORT_TRANSFORMATION: ABORT,
    ERROR_TRANSFORMATION: ERROR,
    _step_: makeStep(stepName, copy),
    _TransformationName_: ladle.getDocumentName(),
    rowMeta: input,
    putRow,
    getInputRowMeta: () => input,
    getOutputRowMeta: () => output,
    getProcessCount: kind => counts[String(kind).toLowerCase()] ?? 0,
    createRowCopy: size =>
        Array.from({length: Math.max(size, input.size())}, (_, i) => readRow()[i] ?? null),
    LoadScriptFromTab: (...names) => tabs.filter(tab => names.some(name => name == tab.name))
                                         .forEach(tab => ladle.run(tab.source, tab.name)),
    fireToDB(connection, sql) {
      const [width, ...all] = ladle.readAll(ladle.query(connection, sql));
      return Array.from(
          {length: width && all.length / width}, (_, i) => all.slice(i * width, (i + 1) * width));
    },
  });
  const main = tabs.findLast(tab => tab.kind == 'transform') ?? {name: '', source: ''};
  transform = ladle.compile(main.source, main.name);
  bind = compileBinding(tabs.some(tab => /\brow\b|LoadScriptFile/.test(tab.source)));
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
