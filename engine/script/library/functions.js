// The functions that Kettle gives the scripts of a step, besides those about its rows.

const {toMillis} = ladle;
const DAY = 86400000;
const SHORT_DATE = 'M/d/yy h:mm a';

// Where one of the first `count` arguments is null it gives `fallback`, and where one is undefined,
// that. Those that return a String cannot give undefined, and fail.
function onNull(fallback, count, functions, {takesUndefined = true} = {}) {
  const guard = (name, work) => (...given) => {
    let isUndefined = false;
    for (let i = 0; i < Math.min(count, given.length); i++) {
      if (given[i] === null) return fallback;
      isUndefined ||= given[i] === undefined;
    }
    if (!isUndefined) return work(...given);
    return takesUndefined ? undefined : ladle.refuseArgument(name, undefined);
  };
  return Object.fromEntries(
      Object.entries(functions).map(([name, work]) => [name, guard(name, work)]));
}
const GIVE_TEXT = {
  takesUndefined: false
};

// These give null for what is no date.
const ifDate = work => (date, ...given) => ladle.isDate(date) ? work(date, ...given) : null;
// These give null for another number of arguments.
const ifThree = work => (...given) => given.length == 3 ? work(...given) : null;
const toInt = value => Math.trunc(value) || 0;

// A language may be in either case.
const toLocale = name => String(name).length == 2 ? String(name).toLowerCase() : name;
const findSymbols = locale => locale === undefined ? [] : ladle.findSymbols(toLocale(locale));

function num2str(number, mask, locale) {
  if (isNaN(number)) ladle.refuseArgument('num2str', number);
  return ladle.formatNumber(Number(number), mask, ...findSymbols(locale));
}

function str2num(text, mask, locale) {
  if (mask !== undefined && locale === undefined && text == 'null') return null;
  const digits = mask === undefined ? String(text).trimStart() : text;
  return ladle.parseNumber(digits, mask, ...findSymbols(locale));
}

const get = (date, field) => ladle.Calendar.at(date).get(field);
const isWorking = calendar => calendar.get(ladle.Calendar.DAY_OF_WEEK) % 6 != 1;

function dateAdd(date, unit, amount) {
  const calendar = ladle.Calendar.at(date);
  const field = {
    y: 'YEAR',
    m: 'MONTH',
    w: 'WEEK_OF_YEAR',
    d: 'DATE',
    hh: 'HOUR',
    mi: 'MINUTE',
    ss: 'SECOND'
  }[unit = String(unit).toLowerCase()];
  if (field) calendar.add(ladle.Calendar[field], toInt(amount));
  for (let left = Math.trunc(amount); unit == 'wd' && left > 0; left -= isWorking(calendar))
    calendar.add(ladle.Calendar.DATE, 1);
  return calendar.getTime();
}

function dateDiff(from, to, unit) {
  const span = ladle.toWall(toMillis(to)) - ladle.toWall(toMillis(from));
  const subtract = field => get(to, field) - get(from, field);
  switch (unit = String(unit).toLowerCase()) {
    case 'y':
      return subtract(ladle.Calendar.YEAR);
    case 'm':
      return subtract(ladle.Calendar.YEAR) * 12 + subtract(ladle.Calendar.MONTH);
    case 'wd': {
      const days = Math.ceil(Math.abs(span) / DAY), last = get(to, ladle.Calendar.DAY_OF_WEEK) + 6;
      let count = Math.floor(days / 7) * 5;
      for (let i = 0; i < days % 7; i++) count += (last - Math.sign(span) * i) % 7 % 6 != 0;
      return count;
    }
    default:
      return Math.trunc(span / ({w: 7 * DAY, hh: 3600000, mi: 60000, ss: 1000}[unit] ?? DAY)) + 0;
  }
}

function truncDate(date, level) {
  const calendar = ladle.Calendar.at(date);
  level = Math.trunc(level ?? NaN);
  if (!(level >= 0 && level <= 5)) ladle.refuseArgument('truncDate', level);
  for (const name of ['MILLISECOND', 'SECOND', 'MINUTE', 'HOUR_OF_DAY', 'DATE', 'MONTH'].slice(
           0, +level + 1))
    calendar.set(ladle.Calendar[name], name == 'DATE' ? 1 : 0);
  return calendar.getTime();
}

function getFiscalDate(date, start) {
  const year = get(date, ladle.Calendar.YEAR);
  const days =
      Math.trunc((toMillis(date) - ladle.parseDate(`${start}${year}`, 'dd.MM.yyyy')) / DAY);
  return ladle.Calendar.new(year + 1, 0, 1 + days).getTime();
}

// The whole filler goes on each time, even past the size.
const fill = (text, filler, size) => String(filler).repeat(
    Math.max(Math.ceil((toInt(size) - String(text).length) / String(filler).length), 0));

function substr(text, start, ...length) {
  [text, start] = [String(text), Math.round(start) || 0];
  if (start < 0 || start > text.length) ladle.refuseArgument('substr', start);
  return text.substr(start, length.length > 0 ? Math.round(length[0]) : Infinity);
}

function decode(value, ...cases) {
  const isSame = key => key === null ? ladle.refuseArgument('decode', key) : key === value;
  const index = cases.findIndex((key, i) => i % 2 == 0 && i + 1 < cases.length && isSame(key));
  return index >= 0 ? cases[index + 1] : cases.length % 2 == 1 ? cases.at(-1) : value;
}

function replace(text, ...pairs) {
  if (pairs.length % 2 != 0) ladle.refuseCount('replace', pairs.length + 1);
  for (let i = 0; i < pairs.length; i += 2) text = ladle.replaceAll(text, pairs[i], pairs[i + 1]);
  return text;
}

function LuhnCheck(text) {
  const digits = [...String(text)].reverse().map(
      (digit, i) => i % 2 ? digit * 2 - (digit > 4 ? 9 : 0) : +digit);
  return /^\d*$/.test(text) && digits.reduce((sum, digit) => sum + digit, 0) % 10 == 0;
}

function isCodepage(text, encoding) {
  try {
    return ladle.decodeStrictly(ladle.encode(text), encoding) != null;
  } catch {
    return false;
  }
}

const open = path => new ladle.File(String(path));
const ifExists = work => (path, ...given) =>
    open(path).exists() ? work(open(path), ...given) : null;
const transfer = work => (from, to, overwrites) => {
  if (open(from).isFile() && (overwrites || !open(to).exists())) work(from, to);
};
const loadFileContent = (path, encoding) => ladle.decode(ladle.readFile(path), encoding);
const LEVELS = {
  b: 'Basic',
  d: 'Debug',
  l: 'Detailed',
  e: 'Error',
  m: 'Minimal',
  r: 'Rowlevel'
};
// How many files up a variable reaches. See set_variable() in host.c.
const REACHES = {
  p: 2,
  g: 3,
  r: Number.MAX_SAFE_INTEGER,
  s: Infinity
};

ladle.functions = {
  ...onNull(NaN, 3, {
    abs: Math.abs,
    ceil: Math.ceil,
    floor: Math.floor,
    dateDiff,
    year: date => get(date, ladle.Calendar.YEAR),
    month: date => get(date, ladle.Calendar.MONTH),
    quarter: date => Math.floor(get(date, ladle.Calendar.MONTH) / 3) + 1,
    week: date => get(date, ladle.Calendar.WEEK_OF_YEAR),
    str2num,
  }),
  ...onNull(NaN, 1, {
    getDayNumber: ifDate((date, unit) => {
      const fields = {m: 'DATE', w: 'DAY_OF_WEEK', wm: 'DAY_OF_WEEK_IN_MONTH'};
      return get(date, ladle.Calendar[fields[String(unit).toLowerCase()] ?? 'DAY_OF_YEAR']);
    }),
  }),
  ...onNull(null, 4, {
    dateAdd,
    getFiscalDate,
    isCodepage,
    trunc: Math.floor,
    getNextWorkingDay: date => dateAdd(date, 'wd', 1),
    isWorkingDay: ifDate(date => isWorking(ladle.Calendar.at(date))),
    date2str: (date, mask = SHORT_DATE, locale, zone) =>
        ladle.formatDate(toMillis(date), mask, toLocale(locale), zone),
    str2date: (text, mask = SHORT_DATE, locale, zone) =>
        new ladle.JavaDate(ladle.parseDate(text, mask, toLocale(locale), zone)),
    isNum: value => !isNaN(value),
    isDate: ladle.isDate,
    str2RegExp(text, pattern) {
      const match = ladle.match(text, pattern), groups = match && ladle.readAll(match);
      return groups?.length > 0 ? groups.map(ladle.text) : null;
    },
  }),
  ...onNull(
      null, 3, {
        num2str,
        upper: text => String(text).toUpperCase(),
        lower: text => String(text).toLowerCase(),
        trim: text => /^[!-~](?:.*[!-~])?$/s.test(text) ? String(text) : ladle.trim(text),
        ltrim: text => String(text).replace(/^[\t-\r ]+/, ''),
        rtrim: text => String(text).replace(/[\t-\r ]+$/, ''),
        lpad: ifThree((text, filler, size) => fill(text, filler, size) + String(text)),
        rpad: ifThree((text, filler, size) => String(text) + fill(text, filler, size)),
        fillString: (filler, count) => String(filler).length == 1 ?
            String(filler).repeat(toInt(count)) :
            ladle.refuseArgument('fillString', filler),
        removeCRLF: text => String(text).replace(/[\r\n]/g, ''),
      },
      GIVE_TEXT),
  ...onNull(null, 2, {
    decode,
    isRegExp: (text, ...patterns) =>
        patterns.findIndex(pattern => ladle.match(text, pattern)) + 1 || -1,
  }),
  ...onNull(null, 2, {replace}, GIVE_TEXT),
  ...onNull(null, 1, {substr}, GIVE_TEXT),
  ...onNull(null, 1, {truncDate, loadFileContent, execProcess: command => ladle.execute(command)}),
  ...onNull(false, 1, {isMailValid: text => /@/.test(text) && /\./.test(text)}, GIVE_TEXT),
  ...onNull(
      0, 2, {
        getOcuranceString: (text, pattern) =>
            String(text) == '' ? 0 : ladle.readAll(ladle.split(text, pattern)).length - 1
      },
      GIVE_TEXT),
  protectXMLCDATA: text => String(text) == '' ? '' : ladle.protectXMLCDATA(text),
  LuhnCheck: text => text != null && LuhnCheck(text),
  indexOf: (...given) =>
      given.includes(null) ? -1 : String(given[0]).indexOf(given[1], Math.round(given[2] ?? 0)),
  isEmpty: value => value === undefined ? ladle.refuseArgument('isEmpty', value) :
                                          value === null || String(value) == '',

  fileExists: path => open(path).isFile(),
  isFile: path => open(path).isFile(),
  isFolder: path => open(path).isDirectory(),
  getFileSize: path => open(path).isFile() ? open(path).length() : 0,
  getShortFilename: ifExists(file => String(file.getName())),
  getFileExtension: ifExists(file => /.\.([^.]*)$/s.exec(file.getName())?.[1] ?? ''),
  getParentFoldername: ifExists(file => String(open(file.getAbsolutePath()).getParent() ?? '/')),
  getLastModifiedTime:
      ifExists((file, mask) => ladle.formatDate(file.lastModified(), mask ?? 'yyyy-MM-dd')),
  deleteFile: path => open(path).isFile() ? ladle.deleteFile(path) : undefined,
  copyFile: transfer(ladle.copyFile),
  moveFile: transfer(ladle.moveFile),
  LoadScriptFile: (...paths) => paths.forEach(path => ladle.run(loadFileContent(path), path)),
  resolveIP(name, kind) {
    const found = ladle.resolve(name, kind == 'IP');
    return found == null || found == name ? '-' : found;
  },

  getVariable: (name, fallback) => ladle.getVariable(name) ?? String(fallback),
  setVariable: (name, value, scope) => ladle.setVariable(
      name, String(value), REACHES[scope] ?? ladle.refuseArgument('setVariable', scope)),
  getEnvironmentVar: name => ladle.getVariable(name) ?? '',
  setEnvironmentVar: (name, value) => ladle.setVariable(name, String(value), Infinity),
  getTransformationName: () => ladle.getDocumentName(),
  writeToLog(...given) {
    const level = given.length == 1 ? 'Debug' : LEVELS[String(given[0]).toLowerCase()];
    if (level && given.at(-1) != null) ladle.log(level, given.at(-1));
  },
  print: (...parts) => ladle.log('Minimal', parts.join('')),
  println: (...parts) => ladle.log('Minimal', parts.join('')),
  Alert: message => ladle.log('Detailed', message) ?? '',
};
for (const name
         of ['appendToFile',
             'createFolder',
             'escapeHtml',
             'escapeSQL',
             'escapeXml',
             'getDigitsOnly',
             'initCap',
             'removeDigits',
             'touch',
             'unEscapeHtml',
             'unEscapeXml',
])
  ladle.functions[name] = (...given) => ladle[name](...given);

// The least and most arguments of those that count them.
const COUNTS = [
  [
    1, 1, 'abs ceil floor trunc year month quarter week isWorkingDay getNextWorkingDay isNum isDate'
  ],
  [1, 1, 'upper lower trim ltrim rtrim removeCRLF LuhnCheck isEmpty isMailValid getDigitsOnly'],
  [1, 1, 'escapeHtml escapeSQL escapeXml unEscapeHtml unEscapeXml protectXMLCDATA removeDigits'],
  [1, 1, 'initCap getEnvironmentVar'],
  [2, 2, 'getDayNumber getFiscalDate truncDate fillString isCodepage str2RegExp getOcuranceString'],
  [2, 2, 'getVariable setEnvironmentVar'],
  [3, 3, 'dateAdd dateDiff setVariable'],
  [1, 3, 'num2str str2num'],
  [1, 4, 'date2str str2date'],
  [2, 3, 'substr indexOf'],
  [2, Infinity, 'decode replace'],
];
for (const [least, most, names] of COUNTS) {
  for (const name of names.split(' ')) {
    const work = ladle.functions[name];
    ladle.functions[name] = (...given) => given.length >= least && given.length <= most ?
        work(...given) :
        ladle.refuseCount(name, given.length);
  }
}
ladle.define(globalThis, ladle.functions);

ladle.inspect = ladle.guard((source, name) => {
  ladle.takeGlobals(Object.keys(ladle.functions).join(' '));
  ladle.compile(source, name);
});
