// Turns what a script has made into the value of a field, as ladle_script_read_value() takes it.

const {isJava, isNumber, LongNumber} = ladle;

const finite = (number, value, type) =>
    Number.isFinite(+number) ? +number : ladle.refuseValue(value, type);

function toInteger(value) {
  if (value instanceof LongNumber || isJava(value, 'BigDecimal'))
    return String(ladle.Long.new(String(new ladle.BigDecimal(String(value)).truncate())));
  if (isNumber(value) || isJava(value, 'Double')) return Math.trunc(value) || 0;
  return String(ladle.Long.new(String(isJava(value, 'String') ? value.trim() : value)));
}

function toNumber(value) {
  if (isNumber(value) || isJava(value, 'Number')) return +value;
  return isJava(value, 'String') ? ladle.readDouble(value) : ladle.refuseValue(value, 'Number');
}

function toDate(value) {
  if (ladle.isDate(value)) return finite(value.getTime(), value, 'Date');
  if (isJava(value, 'String')) return ladle.parseDate(value, 'yyyy/MM/dd HH:mm:ss.SSS');
  return finite(Math.round(ladle.readDouble(value)), value, 'Date');
}

function toBoolean(value) {
  const isBoolean = typeof value.valueOf() == 'boolean' || isJava(value, 'Boolean');
  return isBoolean ? +value : ladle.refuseValue(value, 'Boolean');
}

function toBinary(value) {
  const isBytes = ArrayBuffer.isView(value) || Array.isArray(value);
  return isBytes ? ladle.toBase64(ladle.toBytes(value)) : ladle.refuseValue(value, 'Binary');
}

const CONVERTERS = {
  String,
  Integer: toInteger,
  Number: toNumber,
  BigNumber: value => String(
      isNumber(value) && !(value instanceof LongNumber) ? ladle.BigDecimal.new(+value) : value),
  Boolean: toBoolean,
  Date: toDate,
  Timestamp: value => isJava(value, 'Timestamp') ? String(value) : toDate(value),
  Binary: toBinary,
  'Internet Address': String,
};

// Gives a number, a text or null.
ladle.toCell = (value, {name, type}) => {
  if (type != 'String' && isJava(value, 'Value')) value = ladle.Value.readAs(value, type);
  if (value === null || (value === undefined && type != 'String')) return null;
  try {
    return CONVERTERS[type] ? CONVERTERS[type](value) : ladle.refuseValue(value, type);
  } catch (thrown) {
    throw new Error(`${name}: ${thrown?.message ?? thrown}`);
  }
};
