// Lets a class stand for one of Java's. A method whose name is a signature, such as
// 'substring(int,int)', is one form of `substring`. A call takes the form that Rhino would choose,
// with its arguments converted, and a call that no form takes is refused by name.
//
// A form gets a String as a string, a long as a BigInt and a char as its code. It may return those.

const TYPES = Symbol();
const NEVER = Infinity;
const MORE = 20;
const MIN_SHARED = 1024;
// Rhino prefers the widest.
const WIDTHS = {
  double: 1,
  long: 3,
  int: 4,
  char: 6
};
const BOXES = ['Integer', 'Long', 'Double'];

const isJava = (value, type = 'Object') => value?.[TYPES]?.includes(type) ?? false;

// How unwilling Rhino is to give `value` for a parameter of `type`.
function weigh(value, type) {
  const width = WIDTHS[type];
  if (value === null) return width || type == 'boolean' ? NEVER : 1;
  switch (typeof value) {
    case 'undefined':
      return type == 'String' || type == 'Object' ? 1 : NEVER;
    case 'boolean':
      return {boolean: 1, Object: 3, String: 4}[type] ?? NEVER;
    case 'bigint':
    case 'number':
      if (BOXES.includes(type)) return 3;
      return width ?? {String: 9, Object: 10}[type] ?? NEVER;
    case 'string':
      return {String: 1, Object: 2, CharSequence: 2, char: 3}[type] ?? (width ? 4 : NEVER);
  }
  if (ArrayBuffer.isView(value)) return {'byte[]': 0, Object: 1, String: 2}[type] ?? NEVER;
  if (isJava(value)) {
    if (isJava(value, type)) return type == 'Object' ? 0.5 : 0;
    return type == 'String' ? 2 : 2 + (width ?? NEVER);
  }
  if (value instanceof ladle.LongNumber) {
    // A form that keeps its digits comes first.
    if (type == 'long' && /^-?\d+$/.test(value)) return 0;
    if (value.isResult) return weigh(0, type);
  }
  if (type.endsWith('[]')) return Array.isArray(value) ? 0 : NEVER;
  if (type == 'Date') return value instanceof Date ? 0 : NEVER;
  if (type == 'CharSequence') return value instanceof String ? 11 : NEVER;
  return {Object: 1, String: 3}[type] ?? 3 + (width ?? NEVER);
}

// These give undefined for what is out of range.
function toInt(value) {
  const whole = Math.trunc(Number(value)) + 0;
  return whole === (whole | 0) ? whole | 0 : undefined;
}

function toLong(value) {
  if (Number.isSafeInteger(value)) return BigInt(value);
  const isExact = value instanceof ladle.LongNumber || isJava(value, 'Long');
  let whole = value;
  if (isExact || (typeof value == 'string' && /^-?\d+$/.test(value)))
    whole = new ladle.BigDecimal(String(value)).truncate();
  else if (typeof value != 'bigint')
    whole = Number.isFinite(+value) ? BigInt(Math.trunc(value)) : undefined;
  return whole !== undefined && whole == BigInt.asIntN(64, whole) ? whole : undefined;
}

function toChar(value) {
  if (typeof value == 'string' && value.length == 1) return value.charCodeAt(0);
  const code = toInt(value);
  return code >= 0 && code <= 0xffff ? code : undefined;
}

// What Java gets for a parameter that takes any object.
function toJava(value) {
  switch (typeof value) {
    case 'undefined':
    case 'string':
      return text(String(value));
    case 'number':
      return ladle.Double.of(value);
    case 'boolean':
      return ladle.JavaBoolean.of(value);
    default:
      return value;
  }
}

const CONVERTERS = {
  'int': toInt,
  'long': toLong,
  'char': toChar,
  'double': Number,
  'Integer': toInt,
  'Long': toLong,
  'Double': Number,
  'String': String,
  'CharSequence': String,
  'Object': toJava,
  'Date': value => value instanceof Date ? new ladle.JavaDate(value.getTime()) : value,
  'byte[]': ladle.toBytes,
};

function describeType(value) {
  if (value == null) return String(value);
  return value[TYPES]?.[0] ?? typeof value;
}

// A type that ends in "?" also takes null. Java fails on null for the others.
function readType(written) {
  const name = written.replace('?', '');
  return {
    name,
    convert: CONVERTERS[name],
    isNullable: name != written || name == 'Object',
    forNumber: weigh(0, name),
    forString: weigh('', name),
  };
}

// A last parameter of "..." takes the other arguments as they are.
function readForm(holder, signature) {
  const list = signature.slice(signature.indexOf('(') + 1, -1).split(',');
  const takesMore = list.at(-1) == '...';
  if (takesMore || list[0] == '') list.pop();
  return {types: list.map(readType), takesMore, work: holder[signature]};
}

function chooseForm(forms, given) {
  let best = null, least = NEVER;
  for (let place = 0; place < forms.length; place++) {
    const {types, takesMore} = forms[place];
    if (takesMore ? given.length < types.length : given.length != types.length) continue;
    // What a form leaves to its "..." fits least.
    let weight = MORE * (given.length - types.length);
    for (let i = 0; i < types.length; i++) {
      if (typeof given[i] == 'number')
        weight += types[i].forNumber;
      else
        weight += typeof given[i] == 'string' ? types[i].forString : weigh(given[i], types[i].name);
    }
    if (weight < least) {
      best = forms[place];
      least = weight;
    }
  }
  return best;
}

function convertAll(title, types, given) {
  for (let i = 0; i < types.length; i++) {
    const {convert, isNullable} = types[i], value = given[i];
    if (value === null && isNullable) continue;
    if (value !== null && convert) given[i] = convert(value);
    if (given[i] == null) ladle.refuseArgument(title, value);
  }
}

function toScript(result) {
  if (typeof result == 'string') return text(result);
  return typeof result == 'bigint' ? ladle.LongNumber.fromResult(result) : result;
}

// The signatures are read at the first call, since a job starts its scripts anew in each round.
function makeDispatcher(holder, className, name, signatures) {
  let title, forms, withoutArguments;
  return function(...given) {
    if (forms === undefined) {
      title = name == 'new' ? `new ${className}` : `${className}.${name}`;
      forms = signatures.map(signature => readForm(holder, signature));
      withoutArguments = chooseForm(forms, [])?.work;
    }
    if (given.length == 0 && withoutArguments) return toScript(withoutArguments.call(this));
    const form = chooseForm(forms, given) ??
        ladle.lackForm(`${title}(${given.map(describeType).join(', ')})`);
    convertAll(title, form.types, given);
    return toScript(form.work.apply(this, given));
  };
}

function exposeStatics(holder, className) {
  const keys = Object.getOwnPropertyNames(holder), methods = new Map();
  for (let i = 0; i < keys.length; i++) {
    const end = keys[i].indexOf('(');
    if (end < 0) continue;
    const name = keys[i].slice(0, end);
    if (!methods.has(name)) {
      methods.set(name, []);
      const value = makeDispatcher(holder, className, name, methods.get(name));
      Object.defineProperty(holder, name, {value, writable: true, configurable: true});
    }
    methods.get(name).push(keys[i]);
  }
  return holder;
}

// `names` are the class's own and those of what it extends. Its constructors are the static forms
// of `new`, so that the real constructor is the library's alone.
function expose(type, ...names) {
  const {prototype} = type;
  prototype[TYPES] = [...names, ...prototype[TYPES] ?? ['Object']];
  exposeStatics(type, names[0]);
  exposeStatics(prototype, names[0]);
}

// Rhino also reads getName() as the property `name`, and writes it with setName().
const capitalise = name => typeof name == 'string' ? name[0].toUpperCase() + name.slice(1) : '';
const properties = new Proxy({}, {
  get(target, name, object) {
    const getter =
        [`get${capitalise(name)}`, `is${capitalise(name)}`].find(one => `${one}()` in object);
    return getter ? object[getter]() : target[name];
  },
  set(target, name, value, object) {
    const setter = `set${capitalise(name)}`;
    if (setter == 'set' || !(setter in object)) return Reflect.set(target, name, value, object);
    object[setter](value);
    return true;
  },
});

class JavaObject {
  // Even a number is text beside a plus sign.
  [Symbol.toPrimitive](hint) {
    return hint == 'number' && 'doubleValue' in this ? this['doubleValue()']() :
                                                       this['toString()']();
  }
  toJSON() { return this['toString()'](); }
  'toString()'() { return ladle.lackForm(`${this[TYPES][0]}.toString()`); }
  'equals(Object)'(other) { return this === other; }
}
expose(JavaObject, 'Object');
Object.setPrototypeOf(JavaObject.prototype, properties);

// In Rhino, == compares two of Java's strings or numbers by value. Here equal ones are one object,
// in scripts that could tell.
const shared = new Map();
let sweepAt = MIN_SHARED;

function share(kind, content, make) {
  if (!ladle.comparesObjects) return make();
  const key = kind + content;
  let object = shared.get(key)?.deref();
  if (object) return object;
  if (shared.size >= sweepAt) {
    shared.forEach((reference, old) => reference.deref() ?? shared.delete(old));
    sweepAt = Math.max(2 * shared.size, MIN_SHARED);
  }
  shared.set(key, new WeakRef(object = make()));
  return object;
}

function text(value) {
  if (value == null) return null;
  return ladle.comparesObjects ? share('s', value, () => new ladle.JavaString(value)) :
                                 new ladle.JavaString(value);
}

Object.assign(ladle, {JavaObject, expose, exposeStatics, text, share, toJava, isJava});
