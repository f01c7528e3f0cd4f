// Java's dates and calendars, on the engine's own zones and calendar.

const DAY = 86400000;
const FIELDS = {
  YEAR: 1,
  MONTH: 2,
  WEEK_OF_YEAR: 3,
  WEEK_OF_MONTH: 4,
  DATE: 5,
  DAY_OF_MONTH: 5,
  DAY_OF_YEAR: 6,
  DAY_OF_WEEK: 7,
  DAY_OF_WEEK_IN_MONTH: 8,
  AM_PM: 9,
  HOUR: 10,
  HOUR_OF_DAY: 11,
  MINUTE: 12,
  SECOND: 13,
  MILLISECOND: 14,
};
const {
  YEAR,
  MONTH,
  WEEK_OF_YEAR,
  WEEK_OF_MONTH,
  DATE,
  DAY_OF_YEAR,
  DAY_OF_WEEK,
  DAY_OF_WEEK_IN_MONTH,
  AM_PM,
  HOUR,
  HOUR_OF_DAY,
  MINUTE,
  SECOND,
  MILLISECOND
} = FIELDS;
// The fields that make up a time.
const PARTS = [YEAR, MONTH, DATE, HOUR_OF_DAY, MINUTE, SECOND, MILLISECOND];
// How long one of a field is.
const DAYS = {
  [WEEK_OF_YEAR]: 7,
  [WEEK_OF_MONTH]: 7,
  [DAY_OF_WEEK_IN_MONTH]: 7,
  [DATE]: 1,
  [DAY_OF_YEAR]: 1,
  [DAY_OF_WEEK]: 1
};
const MILLISECONDS = {
  [AM_PM]: DAY / 2,
  [HOUR]: 3600000,
  [HOUR_OF_DAY]: 3600000,
  [MINUTE]: 60000,
  [SECOND]: 1000,
  [MILLISECOND]: 1
};

const modulo = (dividend, divisor) => (dividend % divisor + divisor) % divisor;
const countDays = (year, month, day) => ladle.countDays(year, month + 1, day);
const findWeekday = days => modulo(days + 4, 7) + 1;

function toMillis(date) {
  return date instanceof JavaDate || date instanceof Date ? date.getTime() :
                                                            ladle.refuseValue(date, 'Date');
}

class TimeZone {
  constructor(id) { this.id = id; }
  static getTimeZone(id) { return new TimeZone(String(id)); }
  static getDefault() { return new TimeZone(null); }
  getID() { return ladle.text(this.id ?? ladle.nameZone()); }
  getOffset(millis) { return ladle.toWall(millis, this.id) - millis; }
  getRawOffset() {
    const year = new Date().getFullYear();
    return Math.min(this.getOffset(Date.UTC(year, 0)), this.getOffset(Date.UTC(year, 6)));
  }
}

class Locale {
  constructor(language, country) { this.name = country ? `${language}_${country}` : `${language}`; }
  static getDefault() { return Locale.US; }
  toString() { return this.name; }
}
for (const [name, code] of Object.entries({
       ROOT: 'en',
       ENGLISH: 'en',
       US: 'en_US',
       UK: 'en_GB',
       CANADA: 'en_CA',
       FRENCH: 'fr',
       FRANCE: 'fr_FR',
       GERMAN: 'de',
       GERMANY: 'de_DE',
       ITALIAN: 'it',
       ITALY: 'it_IT',
       CHINESE: 'zh',
       CHINA: 'zh_CN',
       PRC: 'zh_CN',
       SIMPLIFIED_CHINESE: 'zh_CN',
       TRADITIONAL_CHINESE: 'zh_TW',
       TAIWAN: 'zh_TW',
       JAPANESE: 'ja',
       JAPAN: 'ja_JP',
       KOREAN: 'ko',
       KOREA: 'ko_KR',
     }))
  Locale[name] = new Locale(code);

// As in Java, parts that are set may be out of range until the time is next read.
class Calendar {
  #millis = Date.now();
  #parts = null;
  #zone = null;
  #firstWeekday = 1;
  #leastDays = 1;

  constructor(...given) {
    if (ladle.isNumber(given[0]))
      this.#parts = PARTS.map((_, i) => Math.trunc(given[i] ?? 0));
    else if (given[0] instanceof TimeZone)
      this.#zone = given[0].id;
  }
  static getInstance(zone) { return new Calendar(zone); }
  static at(date) {
    const calendar = new Calendar();
    calendar.setTime(date);
    return calendar;
  }

  #split() {
    const wall = ladle.toWall(this.getTimeInMillis(), this.#zone);
    const date = ladle.splitWall(wall), time = modulo(wall, DAY);
    return [
      Math.floor(date / 1e4),
      Math.floor(modulo(date, 1e4) / 100) - 1,
      modulo(date, 100),
      Math.floor(time / 3600000),
      Math.floor(time / 60000) % 60,
      Math.floor(time / 1000) % 60,
      time % 1000,
    ];
  }
  #startFirstWeek(first) {
    const before = modulo(findWeekday(first) - this.#firstWeekday, 7);
    return first - before + (7 - before < this.#leastDays ? 7 : 0);
  }

  getTimeInMillis() {
    if (this.#parts) {
      const [year, month, day, hour, minute, second, millisecond] = this.#parts;
      const time = ((hour * 60 + minute) * 60 + second) * 1000 + millisecond;
      this.setTimeInMillis(ladle.toInstant(countDays(year, month, day) * DAY + time, this.#zone));
    }
    return this.#millis;
  }
  setTimeInMillis(millis) { [this.#millis, this.#parts] = [Math.trunc(millis), null]; }
  getTime() { return new JavaDate(this.getTimeInMillis()); }
  setTime(date) { this.setTimeInMillis(toMillis(date)); }
  getTimeZone() { return new TimeZone(this.#zone); }
  setTimeZone(zone) { this.#zone = zone.id; }
  setFirstDayOfWeek(day) { this.#firstWeekday = +day; }
  setMinimalDaysInFirstWeek(days) { this.#leastDays = +days; }
  clear() { this.#parts = [1970, 0, 1, 0, 0, 0, 0]; }
  clone() {
    const copy = Calendar.at(this.getTime());
    [copy.#zone, copy.#firstWeekday, copy.#leastDays] =
        [this.#zone, this.#firstWeekday, this.#leastDays];
    return copy;
  }
  compareTo(other) { return Math.sign(this.getTimeInMillis() - other.getTimeInMillis()); }
  before(other) { return this.compareTo(other) < 0; }
  after(other) { return this.compareTo(other) > 0; }
  isLeapYear(year) { return countDays(year, 2, 1) - countDays(year, 1, 1) == 29; }

  get(field) {
    const parts = this.#split(), [year, month, day, hour] = parts;
    if (PARTS.includes(+field)) return parts[PARTS.indexOf(+field)];
    const days = countDays(year, month, day);
    const countWeeks = first => Math.floor((days - this.#startFirstWeek(first)) / 7) + 1;
    switch (+field) {
      case WEEK_OF_YEAR:
        return [1, 0, -1]
            .map(step => countWeeks(countDays(year + step, 0, 1)))
            .find(week => week > 0);
      case WEEK_OF_MONTH:
        return countWeeks(days - day + 1);
      case DAY_OF_YEAR:
        return days - countDays(year, 0, 0);
      case DAY_OF_WEEK:
        return findWeekday(days);
      case DAY_OF_WEEK_IN_MONTH:
        return Math.ceil(day / 7);
      case AM_PM:
        return Math.floor(hour / 12);
      case HOUR:
        return hour % 12;
      default:
        return ladle.refuseArgument('Calendar.get', field);
    }
  }
  set(...given) {
    const [field, value] = given.map(Math.trunc);
    const inWeek = day => field == DAY_OF_WEEK ? modulo(day - this.#firstWeekday, 7) : day;
    if (given.length == 2 && !PARTS.includes(field))
      return this.add(field, inWeek(value) - inWeek(this.get(field)));
    this.#parts ??= this.#split();
    if (given.length == 2)
      this.#parts[PARTS.indexOf(field)] = value;
    else
      this.#parts.splice(0, given.length, ...given.map(Math.trunc));
  }
  add(field, amount) {
    amount = Math.trunc(amount);
    if (field in MILLISECONDS || amount == 0)
      return this.setTimeInMillis(
          this.getTimeInMillis() + (amount && amount * MILLISECONDS[field]));
    const parts = this.#split();
    if (field in DAYS) {
      parts[2] += amount * DAYS[field];
    } else if (field == YEAR || field == MONTH) {
      parts[1] += field == YEAR ? 12 * amount : amount;
      parts[2] = Math.min(
          parts[2], countDays(parts[0], parts[1] + 1, 1) - countDays(parts[0], parts[1], 1));
    } else {
      ladle.refuseArgument('Calendar.add', field);
    }
    this.#parts = parts;
    this.getTimeInMillis();
  }
  getActualMinimum(field) { return field in DAYS || field == YEAR ? 1 : 0; }
  getActualMaximum(field) {
    const [year, month] = this.#split();
    return {
      [DATE]: countDays(year, month + 1, 1) - countDays(year, month, 1),
      [DAY_OF_YEAR]: countDays(year + 1, 0, 1) - countDays(year, 0, 1),
      [MONTH]: 11,
      [DAY_OF_WEEK]: 7,
      [HOUR]: 11,
      [HOUR_OF_DAY]: 23,
      [MINUTE]: 59,
      [SECOND]: 59,
      [MILLISECOND]: 999,
    }[field] ??
        ladle.refuseArgument('Calendar.getActualMaximum', field);
  }
}

const number = (names, first) =>
    Object.fromEntries(names.split(' ').map((name, i) => [name, first + i]));
for (const holder of [Calendar, Calendar.prototype]) {
  Object.assign(
      holder, FIELDS, number('AM PM', 0),
      number('SUNDAY MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY', 1),
      number(
          'JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER',
          0));
}

class JavaDate {
  #millis;
  constructor(millis = Date.now(), ...parts) {
    this.#millis = parts.length > 0 ? new Calendar(millis + 1900, ...parts).getTimeInMillis() :
                                      Math.trunc(millis);
  }
  getTime() { return this.#millis; }
  setTime(millis) { this.#millis = Math.trunc(millis); }
  get time() { return this.#millis; }
  getDay() { return Calendar.at(this).get(DAY_OF_WEEK) - 1; }
  getTimezoneOffset() { return (this.#millis - ladle.toWall(this.#millis)) / 60000; }
  compareTo(other) { return Math.sign(this.#millis - toMillis(other)); }
  before(other) { return this.compareTo(other) < 0; }
  after(other) { return this.compareTo(other) > 0; }
  equals(other) { return other instanceof JavaDate && this.compareTo(other) == 0; }
  clone() { return new JavaDate(this.#millis); }
  toString() { return ladle.formatDate(this.#millis, 'EEE MMM dd HH:mm:ss zzz yyyy', 'en_US'); }
  toJSON() { return this.toString(); }
}
['Year', 'Month', 'Date', 'Hours', 'Minutes', 'Seconds'].forEach((name, i) => {
  const base = i == 0 ? 1900 : 0;
  ladle.define(JavaDate.prototype, {
    ['get' + name]() { return Calendar.at(this).get(PARTS[i]) - base; },
    ['set' + name](value) {
      const calendar = Calendar.at(this);
      calendar.set(PARTS[i], value + base);
      this.setTime(calendar.getTimeInMillis());
    },
  });
});

class Timestamp extends JavaDate {
  #nanoseconds;
  constructor(millis, nanoseconds = 0) {
    super(millis);
    this.#nanoseconds = nanoseconds;
  }
  getNanos() { return modulo(this.getTime(), 1000) * 1e6 + this.#nanoseconds; }
  toString() {
    const fraction = String(this.getNanos()).padStart(9, '0').replace(/(?<=.)0+$/, '');
    return ladle.formatDate(this.getTime(), 'yyyy-MM-dd HH:mm:ss.') + fraction;
  }
}

class SimpleDateFormat {
  #pattern;
  #locale;
  #zone = null;
  #strict = null;
  constructor(pattern = 'M/d/yy h:mm a', locale) {
    [this.#pattern, this.#locale] = [pattern, locale];
  }
  applyPattern(pattern) { this.#pattern = pattern; }
  toPattern() { return ladle.text(this.#pattern); }
  setTimeZone(zone) { this.#zone = zone.id; }
  setLenient(lenient) { this.#strict = lenient ? null : 'strict'; }
  format(date) {
    const millis = ladle.isNumber(date) ? date : toMillis(date);
    return ladle.text(ladle.formatDate(millis, this.#pattern, this.#locale, this.#zone));
  }
  parse(text) {
    return new JavaDate(
        ladle.parseDate(text, this.#pattern, this.#locale, this.#zone, this.#strict));
  }
}

Object.assign(ladle, {JavaDate, Timestamp, Calendar, TimeZone, Locale, SimpleDateFormat, toMillis});
