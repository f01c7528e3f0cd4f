// Reads the sheets of values that script/sheet.h describes, and the fields that they list.

// LadleValueType, one more for a value that could not be read, and one for an earlier string.
const [BOOLEAN, INTEGER, NUMBER, DATE, TIMESTAMP, STRING, BIGNUMBER, BINARY, FAULT, REPEAT] =
    [1, 2, 3, 4, 5, 6, 7, 8, 10, 11];

class Sheet {
  constructor(bytes) {
    const length = 2 * new Float64Array(bytes.buffer, 0, 1)[0];
    this.cells = new Float64Array(bytes.buffer, 8, length);
    this.text = ladle.decode(bytes.subarray(8 + 8 * length));
    this.cell = 0;
    this.unit = 0;
    this.strings = [];
    this.fault = null;
  }
  get ended() { return this.cell == this.cells.length; }

  // A BigNumber is a number, as in Kettle's scripts.
  next() {
    const type = this.cells[this.cell++], number = this.cells[this.cell++];
    if (type == REPEAT) return this.strings[number];
    const text = type >= STRING ? this.text.substring(this.unit, this.unit += number) : null;
    switch (type) {
      case BOOLEAN:
        return number != 0;
      case INTEGER:
        // The machine is faster with what it knows to be whole.
        if (number === (number | 0)) return number | 0;
        return number;
      case NUMBER:
        return number;
      case DATE:
        return new ladle.JavaDate(number);
      case TIMESTAMP:
        return new ladle.Timestamp(number, this.next());
      case STRING:
        this.strings.push(text);
        return text;
      case BIGNUMBER:
        return Number(text);
      case BINARY:
        return ladle.signed(ladle.fromBase64(text) ?? new Uint8Array());
      case FAULT:
        this.fault ??= text;
    }
    return null;
  }
  take(count) { return Array.from({length: count}, () => this.next()); }
  takeFields() {
    return new RowMeta(Array.from({length: this.next()}, () => new ValueMeta(...this.take(5))));
  }
}

// Kettle's numbers for its types.
const TYPES = [
  'None', 'Number', 'String', 'Date', 'Boolean', 'Integer', 'BigNumber', 'Serializable', 'Binary',
  'Timestamp', 'Internet Address'
];

class ValueMeta {
  constructor(name, type, length, precision, mask) {
    Object.assign(this, {name, typeDesc: type, length, precision, mask});
  }
  getName() { return ladle.text(this.name); }
  getTypeDesc() { return ladle.text(this.typeDesc); }
  getType() { return TYPES.indexOf(this.typeDesc); }
  getLength() { return this.length; }
  getPrecision() { return this.precision; }
  isNumeric() { return this.isNumber() || this.isInteger() || this.isBigNumber(); }
  isNull(value) { return value == null || value === ''; }
  getString(value) { return new ladle.Value(this, value).getText(this.mask || undefined); }
  getInteger(value) { return value == null ? null : new ladle.Value(this, value).getInteger(); }
  getNumber(value) { return value == null ? null : new ladle.Value(this, value).getNumber(); }
  getBoolean(value) { return value == null ? null : new ladle.Value(this, value).getBoolean(); }
  getDate(value) { return new ladle.Value(this, value).getDate(); }
}
for (const type of TYPES)
  ValueMeta.prototype['is' + type] = function() { return this.typeDesc == type; };

class RowMeta {
  constructor(fields) { this.fields = fields; }
  size() { return this.fields.length; }
  getValueMeta(index) { return this.fields[index] ?? null; }
  getValueMetaList() { return ladle.ArrayList.from(this.fields); }
  getFieldNames() { return this.fields.map(field => field.getName()); }
  indexOfValue(name) { return this.fields.findIndex(field => field.name?.equalsIgnoreCase(name)); }
  searchValueMeta(name) { return this.getValueMeta(this.indexOfValue(name)); }

  // The field is an index or a name.
  read(getter, row, field, fallback = null) {
    const index = ladle.isNumber(field) ? +field : this.indexOfValue(field);
    if (!this.fields[index]) ladle.refuseArgument(getter, field);
    return row[index] == null ? fallback : this.fields[index][getter](row[index]);
  }
}
ladle.GETTERS = ['getString', 'getInteger', 'getNumber', 'getBoolean', 'getDate'];
for (const getter of ladle.GETTERS)
  RowMeta.prototype[getter] = function(...given) { return this.read(getter, ...given); };

ladle.Sheet = Sheet;
ladle.readAll = bytes => {
  const sheet = new Sheet(bytes), values = [];
  while (!sheet.ended) values.push(sheet.next());
  return values;
};
