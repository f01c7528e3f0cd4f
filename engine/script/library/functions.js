// The functions that Kettle gives the scripts of a step, besides those about its rows.

const {Calendar, JavaDate, toMillis} = ladle;
const DAY = 86400000;
const SHORT_DATE = 'M/d/yy h:mm a';

// Where one of the first arguments is null it gives `fallback`, and where one is undefined, that.
function onNull(fallback, count, functions) {
  const guard = work => (...given) => {
    for (let i = 0; i < Math.min(count, given.length); i++) {
      if (given[i] == null) return given[i] === null ? fallback : undefined;
    }
    return work(...given);
  };
  return Object.fromEntries(Object.entries(functions).map(([name, work]) => [name, guard(work)]));
}

const get = (date, field) => Calendar.at(date).get(field);
const isWorking = calendar => calendar.get(Calendar.DAY_OF_WEEK) % 6 != 1;

function dateAdd(date, unit, amount) {
  const calendar = Calendar.at(date);
  const field = {
    y: 'YEAR',
    m: 'MONTH',
    w: 'WEEK_OF_YEAR',
    d: 'DATE',
    hh: 'HOUR',
    mi: 'MINUTE',
    ss: 'SECOND'
  }[unit = String(unit).toLowerCase()];
  if (field) calendar.add(Calendar[field], amount);
  for (let left = Math.trunc(amount); unit == 'wd' && left > 0; left -= isWorking(calendar))
    calendar.add(Calendar.DATE, 1);
  return calendar.getTime();
}

function dateDiff(from, to, unit) {
  const span = ladle.toWall(toMillis(to)) - ladle.toWall(toMillis(from));
  const subtract = field => get(to, field) - get(from, field);
  switch (unit = String(unit).toLowerCase()) {
    case 'y':
      return subtract(Calendar.YEAR);
    case 'm':
      return subtract(Calendar.YEAR) * 12 + subtract(Calendar.MONTH);
    case 'wd': {
      const days = Math.ceil(Math.abs(span) / DAY), last = get(to, Calendar.DAY_OF_WEEK) + 6;
      let count = Math.floor(days / 7) * 5;
      for (let i = 0; i < days % 7; i++) count += (last - Math.sign(span) * i) % 7 % 6 != 0;
      return count;
    }
    default:
      return Math.trunc(span / ({w: 7 * DAY, hh: 3600000, mi: 60000, ss: 1000}[unit] ?? DAY)) + 0;
  }
}

function truncDate(date, level) {
  const calendar = Calendar.at(date);
  if (!(level >= 0 && level <= 5)) ladle.refuseArgument('truncDate', level);
  for (const name of ['MILLISECOND', 'SECOND', 'MINUTE', 'HOUR_OF_DAY', 'DATE', 'MONTH'].slice(
           0, +level + 1))
    calendar.set(Calendar[name], name == 'DATE' ? 1 : 0);
  return calendar.getTime();
}

function getFiscalDate(date, start) {
  const year = get(date, Calendar.YEAR);
  const days =
      Math.trunc((toMillis(date) - ladle.parseDate(`${start}${year}`, 'dd.MM.yyyy')) / DAY);
  return new Calendar(year + 1, 0, 1 + days).getTime();
}

// The whole filler goes on each time, even past the size.
const fill = (text, filler, size) => String(filler).repeat(
    Math.max(Math.ceil((Math.trunc(size) - String(text).length) / String(filler).length), 0));

function substr(text, start, length = Infinity) {
  [text, start] = [String(text), Math.round(start)];
  if (start < 0 || start > text.length) ladle.refuseArgument('substr', start);
  return text.substr(start, Math.round(length));
}

function decode(value, ...cases) {
  const index = cases.findIndex((key, i) => i % 2 == 0 && i + 1 < cases.length && key === value);
  return index >= 0 ? cases[index + 1] : cases.length % 2 == 1 ? cases.at(-1) : value;
}

function LuhnCheck(text) {
  const digits = [...String(text)].reverse().map(
      (digit, i) => i % 2 ? digit * 2 - (digit > 4 ? 9 : 0) : +digit);
  return /^\d*$/.test(text) && digits.reduce((sum, digit) => sum + digit, 0) % 10 == 0;
}

function isCodepage(text, encoding) {
  try {
    return ladle.decode(ladle.encode(text), encoding) != null;
  } catch {
    return false;
  }
}

const open = path => new ladle.File(path);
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
    year: date => get(date, Calendar.YEAR),
    month: date => get(date, Calendar.MONTH),
    quarter: date => Math.floor(get(date, Calendar.MONTH) / 3) + 1,
    week: date => get(date, Calendar.WEEK_OF_YEAR),
    getDayNumber: (date, unit) =>
        get(date,
            Calendar
                [{m: 'DATE',
                  w: 'DAY_OF_WEEK',
                  wm: 'DAY_OF_WEEK_IN_MONTH'}[String(unit).toLowerCase()] ??
                 'DAY_OF_YEAR']),
    str2num: (text, mask, locale) => ladle.parseNumber(
        mask == null ? String(text).trimStart() : text, mask, ...ladle.findSymbols(locale)),
  }),
  ...onNull(null, 4, {
    dateAdd,
    getFiscalDate,
    isCodepage,
    trunc: Math.floor,
    getNextWorkingDay: date => dateAdd(date, 'wd', 1),
    isWorkingDay: date => isWorking(Calendar.at(date)),
    date2str: (date, mask = SHORT_DATE, locale, zone) =>
        ladle.formatDate(toMillis(date), mask, locale, zone),
    str2date: (text, mask = SHORT_DATE, locale, zone) =>
        new JavaDate(ladle.parseDate(text, mask, locale, zone)),
    num2str: (number, mask, locale) => isNaN(number) ?
        ladle.refuseArgument('num2str', number) :
        ladle.formatNumber(number, mask, ...ladle.findSymbols(locale)),
    isNum: value => !isNaN(value),
    isDate: value => value instanceof Date || value instanceof JavaDate,
    upper: text => String(text).toUpperCase(),
    lower: text => String(text).toLowerCase(),
    trim: text => /^[!-~](?:.*[!-~])?$/s.test(text) ? String(text) : ladle.trim(text),
    ltrim: text => String(text).replace(/^[\t-\r ]+/, ''),
    rtrim: text => String(text).replace(/[\t-\r ]+$/, ''),
    lpad: (text, filler, size) => fill(text, filler, size) + text,
    rpad: (text, filler, size) => text + fill(text, filler, size),
    fillString: (filler, count) => String(filler).length == 1 ?
        String(filler).repeat(count) :
        ladle.refuseArgument('fillString', filler),
    removeCRLF: text => String(text).replace(/[\r\n]/g, ''),
    str2RegExp(text, pattern) {
      const match = ladle.match(text, pattern), groups = match && ladle.readAll(match);
      return groups?.length > 0 ? groups.map(ladle.text) : null;
    },
  }),
  ...onNull(null, 2, {
    decode,
    isRegExp: (text, ...patterns) =>
        patterns.findIndex(pattern => ladle.match(text, pattern)) + 1 || -1,
    replace: (text, ...pairs) => pairs.reduce(
        (result, pattern, i) => i % 2 ? result : ladle.replaceAll(result, pattern, pairs[i + 1]),
        text),
  }),
  ...onNull(
      null, 1,
      {substr, truncDate, loadFileContent, execProcess: command => ladle.execute(command)}),
  ...onNull(false, 1, {LuhnCheck, isMailValid: text => /@/.test(text) && /\./.test(text)}),
  ...onNull(
      -1, 3, {indexOf: (text, part, start = 0) => String(text).indexOf(part, Math.round(start))}),
  ...onNull(0, 2, {
    getOcuranceString: (text, pattern) =>
        String(text) == '' ? 0 : ladle.readAll(ladle.split(text, pattern)).length - 1
  }),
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
             'protectXMLCDATA',
             'removeDigits',
             'touch',
             'unEscapeHtml',
             'unEscapeXml',
])
  ladle.functions[name] = (...given) => ladle[name](...given);
ladle.define(globalThis, ladle.functions);

ladle.inspect = ladle.guard((source, name) => {
  ladle.takeGlobals(Object.keys(ladle.functions).join(' '));
  ladle.compile(source, name);
});
