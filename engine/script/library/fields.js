// Kettle's descriptions of fields, and its rows that carry them.

const {JavaObject, expose} = ladle;

// By Kettle's numbers for them.
const TYPES = [
  'None', 'Number', 'String', 'Date', 'Boolean', 'Integer', 'BigNumber', 'Serializable', 'Binary',
  'Timestamp', 'Internet Address'
];
const READ_AS = ['String', 'Integer', 'Number', 'BigNumber', 'Boolean', 'Date', 'Binary'];

// The engine converts it, with the field's format. Gives one of Java's objects.
function convert(field, value, type) {
  if (type == 'String' && field.type == type && !field.trims)
    return value == null ? null : ladle.text(String(value));
  const cell = ladle.toCell(value ?? null, field);
  if (cell === null) return null;
  const [number, written] = typeof cell == 'string' ? [0, cell] : [cell, null];
  const bytes = ladle.convertValue(field.layout, field.place, field.type, number, written, type);
  return new ladle.Sheet(bytes).nextObject();
}

class ValueMeta extends JavaObject {
  #field;
  constructor(field) {
    super();
    this.#field = field;
  }
  static fieldOf(meta) { return meta.#field; }

  'getName()'() { return this.#field.name; }
  'getType()'() { return TYPES.indexOf(this.#field.type); }
  'getTypeDesc()'() { return this.#field.type; }
  'getLength()'() { return this.#field.length; }
  'getPrecision()'() { return this.#field.type == 'String' ? -1 : this.#field.precision; }
  'getConversionMask()'() { return this.#field.mask; }
  'getOrigin()'() { return this.#field.origin; }
  'isNumeric()'() { return this.isNumber() || this.isInteger() || this.isBigNumber(); }
  'isDate()'() { return ['Date', 'Timestamp'].includes(this.#field.type); }
  'isNull(Object)'(value) { return value === null || (this.isString() && value == ''); }
  'toStringMeta()'() {
    const {type, length, precision} = this.#field;
    if (length <= 0 || !(this.isString() || this.isNumeric())) return type;
    const hasDecimals = precision > 0 && (this.isNumber() || this.isBigNumber());
    return hasDecimals ? `${type}(${length}, ${precision})` : `${type}(${length})`;
  }
  'toString()'() { return `${this.#field.name} ${this.toStringMeta()}`; }
}
TYPES.forEach((type, number) => {
  ValueMeta['TYPE_' + (type == 'Internet Address' ? 'INET' : type.toUpperCase())] = number;
});
for (const type of READ_AS) {
  if (type != 'Date')
    ValueMeta.prototype[`is${type}()`] = function() { return this.getTypeDesc() == type; };
  ValueMeta.prototype[`get${type}(Object)`] = function(
      value) { return convert(ValueMeta.fieldOf(this), value, type); };
}
expose(ValueMeta, 'ValueMeta');

class RowMeta extends JavaObject {
  #metas;
  constructor(fields) {
    super();
    this.#metas = fields.map(field => new ValueMeta(field));
  }
  static fieldsOf(meta) { return meta.#metas.map(ValueMeta.fieldOf); }
  static read(meta, type, row, index) {
    const found = meta.#metas[index] ?? ladle.refuseArgument(`get${type}`, index);
    return convert(ValueMeta.fieldOf(found), row[index], type);
  }

  'size()'() { return this.#metas.length; }
  'isEmpty()'() { return this.#metas.length == 0; }
  'getValueMeta(int)'(index) { return this.#metas[index] ?? null; }
  'getValueMetaList()'() { return new ladle.ArrayList([...this.#metas]); }
  'getFieldNames()'() { return this.#metas.map(meta => meta.getName()); }
  'indexOfValue(String?)'(name) {
    const wanted = name?.toLowerCase();
    return this.#metas.findIndex(meta => ValueMeta.fieldOf(meta).name?.toLowerCase() === wanted);
  }
  'searchValueMeta(String?)'(name) { return this.getValueMeta(this.indexOfValue(name)); }
  'getString(Object[])'(row) {
    return this.#metas.map((_, index) => `[${this.getString(row, index)}]`).join(', ');
  }
  'isNull(Object[],int)'(row, index) { return this.#metas[index].isNull(row[index] ?? null); }
  'toString()'() { return this.#metas.map(meta => `[${meta}]`).join(', '); }
  'toStringMeta()'() { return this.#metas.map(meta => `[${meta.toStringMeta()}]`).join(', '); }
}
for (const type of READ_AS) {
  RowMeta.prototype[`get${type}(Object[],int)`] = function(
      row, index) { return RowMeta.read(this, type, row, index); };
}
for (const [type, parameter] of [['String', 'String?'], ['Integer', 'Object'], ['Date', 'Date?']]) {
  RowMeta.prototype[`get${type}(Object[],String,${parameter})`] = function(row, name, fallback) {
    const index = this.indexOfValue(name);
    return index < 0 ? fallback : RowMeta.read(this, type, row, index);
  };
}
expose(RowMeta, 'RowMeta');

class RowMetaAndData extends JavaObject {
  #meta;
  #data;
  constructor(meta, data) {
    super();
    [this.#meta, this.#data] = [meta, data];
  }
  static 'new()'() { return new RowMetaAndData(new RowMeta([]), []); }
  static 'new(RowMeta,Object[])'(meta, data) { return new RowMetaAndData(meta, data); }
  // The field is an index or a name.
  static read(row, type, field) {
    const index = typeof field == 'string' ? row.#meta.indexOfValue(field) : field;
    if (index < 0) ladle.refuseArgument(`get${type}`, field);
    return RowMeta.read(row.#meta, type, row.#data, index);
  }

  'size()'() { return this.#meta.size(); }
  'getData()'() { return this.#data; }
  'setData(Object[])'(data) { this.#data = data; }
  'getRowMeta()'() { return this.#meta; }
  'getValueMeta(int)'(index) { return this.#meta.getValueMeta(index); }
  'isNumeric(int)'(index) { return this.getValueMeta(index).isNumeric(); }
  'addValue(ValueMeta,Object)'(meta, value) {
    this.#data = [...this.#data.slice(0, this.size()), value];
    this.#meta = new RowMeta([...RowMeta.fieldsOf(this.#meta), ValueMeta.fieldOf(meta)]);
  }
  'addValue(String,int,Object)'(name, number, value) {
    const type = TYPES[number] ?? ladle.refuseArgument('addValue', number);
    const field =
        {name, type, length: -1, precision: -1, mask: null, origin: null, layout: -1, place: 0};
    this.addValue(new ValueMeta(field), value);
  }
  'clone()'() { return new RowMetaAndData(this.#meta, [...this.#data]); }
  'toString()'() { return String(this.#meta.getString(this.#data)); }
}
// The type of each one's default, and the method that makes a primitive of what it reads.
for (const [type, [parameter, unbox]] of Object.entries({
       String: ['String?'],
       Integer: ['long', 'longValue'],
       Number: ['double', 'doubleValue'],
       BigNumber: ['BigDecimal?'],
       Boolean: ['boolean', 'booleanValue'],
       Date: ['Date?'],
       Binary: ['byte[]?'],
     })) {
  for (const key of ['String', 'int']) {
    RowMetaAndData.prototype[`get${type}(${key},${parameter})`] = function(field, fallback) {
      const value = RowMetaAndData.read(this, type, field);
      return (unbox ? value?.[unbox]() : value) ?? fallback;
    };
    RowMetaAndData.prototype[`getInteger(${key})`] = function(
        field) { return RowMetaAndData.read(this, 'Integer', field); };
  }
}
expose(RowMetaAndData, 'RowMetaAndData');

Object.assign(ladle, {ValueMeta, RowMeta, RowMetaAndData});
