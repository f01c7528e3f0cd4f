// An entry's `previous_result`. What a script changes in it goes on to the next entry.
// entries/scripting/script-result.c is the other half.

const {JavaObject, expose, RowMeta, RowMetaAndData, ArrayList} = ladle;
const FILE_TYPES = ['GENERAL', 'LOG', 'ERRORLINE', 'ERROR', 'WARNING'];

// As Commons VFS has a file and its name.
class FileObject extends JavaObject {
  #file;
  constructor(path) {
    super();
    this.#file = new ladle.File(path);
  }
  'toString()'() {
    return this.#file.getPath().startsWith('/') ? `file://${this.#file}` : `${this.#file}`;
  }
  'getName()'() { return this; }
  'getURI()'() { return String(this); }
  'getURL()'() { return String(this); }
  'getPath()'() { return this.#file.getPath(); }
  'getBaseName()'() { return this.#file.getName(); }
  'getExtension()'() { return /.\.([^.]*)$/s.exec(this.getBaseName())?.[1] ?? ''; }
  'getParent()'() { return this.#file.getParent() && new FileObject(`${this.#file.getParent()}`); }
  'exists()'() { return this.#file.exists(); }
  'getContent()'() { return this; }
  'getSize()'() { return this.#file.length(); }
  'getLastModifiedTime()'() { return this.#file.lastModified(); }
}
expose(FileObject, 'FileObject');

class ResultFile extends JavaObject {
  #facts;
  constructor([path, type, document, origin, time]) {
    super();
    this.#facts = {path, type, document, origin, time};
  }
  'getFile()'() { return new FileObject(this.#facts.path); }
  'getType()'() { return this.#facts.type; }
  'getTypeCode()'() { return FILE_TYPES[this.#facts.type]; }
  'getOriginParent()'() { return this.#facts.document; }
  'getOrigin()'() { return this.#facts.origin; }
  'getTimestamp()'() { return new ladle.JavaDate(this.#facts.time); }
}
expose(ResultFile, 'ResultFile');

// Gives each row with its first fields and values, which tell of a change.
function readRows() {
  const sheet = new ladle.Sheet(ladle.readResultRows()), sources = new Map();
  for (let batch = 0; !sheet.ended; batch++) {
    const meta = new RowMeta(sheet.takeFields(batch)), count = sheet.next();
    for (let index = 0; index < count; index++) {
      const data = sheet.takeObjects(meta.size());
      sources.set(new RowMetaAndData(meta, [...data]), {meta, data});
    }
  }
  return sources;
}

function writeRows(rows, sources) {
  const isIntact = row => {
    const {meta, data} = sources.get(row) ?? {}, values = row.getData();
    return meta === row.getRowMeta() && data.every((value, i) => value === values[i]);
  };
  for (const row of rows) {
    if (!ladle.isJava(row, 'RowMetaAndData')) ladle.refuseValue(row, 'RowMetaAndData');
  }
  const old = [...sources.keys()];
  if (rows.length == old.length && rows.every((row, i) => row === old[i] && isIntact(row))) return;
  for (const row of rows) {
    RowMeta.fieldsOf(row.getRowMeta()).forEach((field, i) => {
      const cell = ladle.toCell(row.getData()[i] ?? null, field);
      const [number, written] = typeof cell == 'number' ? [cell, null] : [0, cell];
      const add = cell === null ? ladle.addNull : ladle.addValue;
      add(field.layout, field.place, field.type, number, written, field.name);
    });
    ladle.endRow();
  }
  ladle.replaceRows();
}

class Result extends JavaObject {
  #facts;
  #sources = null;
  #rows = null;
  #paths = null;
  #files = null;
  constructor(facts) {
    super();
    this.#facts = facts;
  }
  static factsOf(result) { return result.#facts; }
  static save(result) {
    if (result.#rows) writeRows([...result.#rows], result.#sources);
    result.#paths?.forEach((path, key) => result.#files.containsKey(key) || ladle.dropFile(path));
    if (result.#files && [...result.#files.keySet()].some(key => !result.#paths.has(`${key}`)))
      ladle.lackForm('getResultFiles().put');
  }

  'getResult()'() { return this.#facts.succeeded; }
  'setResult(boolean)'(succeeded) { this.#facts.succeeded = succeeded; }
  'isStopped()'() { return false; }
  'getLogText()'() { return ladle.getLogText(); }
  'getRows()'() {
    this.#sources ??= readRows();
    return this.#rows ??= new ArrayList([...this.#sources.keys()]);
  }
  'setRows(ArrayList)'(rows) {
    this.getRows();
    this.#rows = rows;
  }
  'getResultFiles()'() {
    if (this.#files) return this.#files;
    [this.#files, this.#paths] = [new ladle.HashMap(), new Map()];
    for (const sheet = new ladle.Sheet(ladle.readResultFiles()); !sheet.ended;) {
      const facts = sheet.take(5), file = new ResultFile(facts), key = String(file.getFile());
      this.#files.put(key, file);
      this.#paths.set(key, facts[0]);
    }
    return this.#files;
  }
  // By their paths, as the next entries get them.
  'getResultFilesList()'() {
    const files = this.getResultFiles();
    return new ArrayList([...this.#paths.keys()].map(key => files.get(key)).filter(Boolean));
  }
}
ladle.COUNTS.forEach((name, number) => ladle.define(Result.prototype, {
  [`get${name}()`]() { return Result.factsOf(this).counts[number]; },
  [`set${name}(long)`](
      count) { ladle.setCount(number, Result.factsOf(this).counts[number] = Number(count)); },
}));
expose(Result, 'Result');

ladle.Result = Result;
