// Java's GregorianCalendar, on the engine's own zones and calendar.

const {JavaObject, expose, JavaDate, TimeZone} = ladle;
const DAY = 86400000;
const GREGORIAN_DAYS = Date.UTC(1600, 0) / DAY;
const number = (names, first) =>
    Object.fromEntries(names.split(' ').map((name, i) => [name, first + i]));
const FIELDS = number(
    'ERA YEAR MONTH WEEK_OF_YEAR WEEK_OF_MONTH DATE DAY_OF_YEAR DAY_OF_WEEK DAY_OF_WEEK_IN_MONTH ' +
        'AM_PM HOUR HOUR_OF_DAY MINUTE SECOND MILLISECOND ZONE_OFFSET DST_OFFSET',
    0);
const {ERA, YEAR, MONTH, WEEK_OF_YEAR, WEEK_OF_MONTH, DATE, DAY_OF_YEAR, DAY_OF_WEEK} = FIELDS;
const {DAY_OF_WEEK_IN_MONTH, AM_PM, HOUR, HOUR_OF_DAY, MINUTE, SECOND, MILLISECOND} = FIELDS;
const {ZONE_OFFSET, DST_OFFSET} = FIELDS;
// The arguments of set(year, month, …).
const PARTS = [YEAR, MONTH, DATE, HOUR_OF_DAY, MINUTE, SECOND];
// By field. A calendar that has been cleared has the least of each, in 1970.
const LEAST = [0, 1, 0, 1, 0, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0];
const MOST = [1, 292278994, 11, 53, 6, 31, 366, 7, 6, 1, 11, 23, 59, 59, 999];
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
  [HOUR]: 3600000,
  [HOUR_OF_DAY]: 3600000,
  [MINUTE]: 60000,
  [SECOND]: 1000,
  [MILLISECOND]: 1
};
// The SHORT and the LONG name of a field's value.
const NAME_MASKS = {
  [MONTH]: ['MMM', 'MMMM'],
  [DAY_OF_WEEK]: ['EEE', 'EEEE'],
  [AM_PM]: ['a', 'a']
};
// The age of a field that was worked out from the time. One that is set is younger, and one that
// has been cleared has none.
const DERIVED = 1;

const modulo = (dividend, divisor) => (dividend % divisor + divisor) % divisor;

// JavaScript's calendar is faster to ask, but lacks the Julian years.
function countDays(year, month, day) {
  const days = Date.UTC(year, month, day) / DAY;
  const isGregorian = year > 1600 && month > -12 && days > GREGORIAN_DAYS;
  return isGregorian ? days : ladle.countDays(year, month + 1, day);
}

const countDaysOfMonth = (year, month) => countDays(year, month + 1, 1) - countDays(year, month, 1);
const findWeekday = days => modulo(days + 4, 7) + 1;
const refuseField = (method, field) => ladle.lackForm(`Calendar.${method}(${field})`);

// As in Java, fields that are set may be out of range until the time is next read.
class Calendar extends JavaObject {
  #millis;
  #zone;
  #fields = null;  // with #order, while fields have been set and the time is not yet known
  #order = null;
  #latest = DERIVED;
  #isLenient = true;
  #firstWeekday = 1;
  #leastDays = 1;

  constructor(millis, zone = null, locale = null) {
    super();
    [this.#millis, this.#zone] = [millis, zone];
    if (locale) [this.#firstWeekday, this.#leastDays] = ladle.readAll(ladle.findWeeks(locale));
  }
  static at(date, zone) { return new Calendar(ladle.toMillis(date), zone); }
  static #fromParts(parts) {
    const calendar = new Calendar(0);
    calendar.clear();
    calendar.#setParts([...parts, 0, 0, 0].slice(0, PARTS.length));
    return calendar;
  }
  static 'new()'() { return new Calendar(Date.now()); }
  static 'new(TimeZone)'(zone) { return new Calendar(Date.now(), TimeZone.nameOf(zone)); }
  static 'new(Locale)'(locale) { return new Calendar(Date.now(), null, locale); }
  static 'new(TimeZone,Locale)'(zone, locale) {
    return new Calendar(Date.now(), TimeZone.nameOf(zone), locale);
  }
  static 'new(int,int,int)'(...parts) { return Calendar.#fromParts(parts); }
  static 'new(int,int,int,int,int)'(...parts) { return Calendar.#fromParts(parts); }
  static 'new(int,int,int,int,int,int)'(...parts) { return Calendar.#fromParts(parts); }
  static 'getInstance()'() { return Calendar.new(); }
  static 'getInstance(TimeZone)'(zone) { return Calendar.new(zone); }
  static 'getInstance(Locale)'(locale) { return Calendar.new(locale); }
  static 'getInstance(TimeZone,Locale)'(zone, locale) { return Calendar.new(zone, locale); }

  #startFirstWeek(first) {
    const before = modulo(findWeekday(first) - this.#firstWeekday, 7);
    return first - before + (7 - before < this.#leastDays ? 7 : 0);
  }
  #countWeeks(days, first) { return Math.floor((days - this.#startFirstWeek(first)) / 7) + 1; }

  // The year counts through 0, where Java's has eras.
  #split() {
    const wall = ladle.toWall(this.#resolve(), this.#zone);
    const date = ladle.splitWall(wall);
    return {
      year: Math.floor(date / 1e4),
      month: Math.floor(modulo(date, 1e4) / 100) - 1,
      day: modulo(date, 100),
      days: Math.floor(wall / DAY),
      time: modulo(wall, DAY),
    };
  }
  #findWeekYear({year, days}) {
    return [year + 1, year, year - 1].find(one => this.#countWeeks(days, countDays(one, 0, 1)) > 0);
  }
  #findRawOffset(year) {
    const zone = new TimeZone(this.#zone);
    return Math.min(...[0, 6].map(month => zone.getOffset(countDays(year, month, 1) * DAY)));
  }
  #read(field, moment = this.#split()) {
    const {year, month, day, days, time} = moment;
    switch (field) {
      case ERA:
        return Number(year > 0);
      case YEAR:
        return year > 0 ? year : 1 - year;
      case MONTH:
        return month;
      case WEEK_OF_YEAR:
        return this.#countWeeks(days, countDays(this.#findWeekYear(moment), 0, 1));
      case WEEK_OF_MONTH:
        return this.#countWeeks(days, days - day + 1);
      case DATE:
        return day;
      case DAY_OF_YEAR:
        return days - countDays(year, 0, 0);
      case DAY_OF_WEEK:
        return findWeekday(days);
      case DAY_OF_WEEK_IN_MONTH:
        return Math.ceil(day / 7);
      case AM_PM:
        return Math.floor(time / (DAY / 2));
      case ZONE_OFFSET:
        return this.#findRawOffset(year);
      case DST_OFFSET:
        return days * DAY + time - this.#millis - this.#findRawOffset(year);
    }
    if (!(field in MILLISECONDS)) ladle.refuseArgument('Calendar.get', field);
    return Math.floor(time / MILLISECONDS[field]) % (MOST[field] + 1);
  }

  // The fields that were set last decide, with those that they need.
  #resolveDays(fields, order) {
    const year = fields[ERA] == 0 ? 1 - fields[YEAR] : fields[YEAR], month = fields[MONTH];
    const weeks = [WEEK_OF_MONTH, DAY_OF_WEEK_IN_MONTH, WEEK_OF_YEAR];
    const latestWeek = weeks.reduce((best, one) => order[one] > order[best] ? one : best);
    const weekOrder =
        order[DAY_OF_WEEK] && order[latestWeek] && Math.max(order[DAY_OF_WEEK], order[latestWeek]);
    const latest = Math.max(order[DATE], weekOrder, order[DAY_OF_YEAR]);
    const hasOnlyWeek = latest == 0 && order[latestWeek] + order[DAY_OF_WEEK] > 0;
    if (!hasOnlyWeek && latest == order[DATE]) return countDays(year, month, fields[DATE]);
    if (!hasOnlyWeek && latest != weekOrder) return countDays(year, 0, fields[DAY_OF_YEAR]);

    const weekday = order[DAY_OF_WEEK] ? fields[DAY_OF_WEEK] : this.#firstWeekday;
    if (latestWeek == DAY_OF_WEEK_IN_MONTH || order[latestWeek] == 0) {
      const count = fields[DAY_OF_WEEK_IN_MONTH];
      const start = count < 0 ? countDays(year, month + 1, 1) + 7 * count :
                                countDays(year, month, 1) + 7 * (count - 1);
      return start + modulo(weekday - findWeekday(start), 7);
    }
    const first = countDays(year, latestWeek == WEEK_OF_YEAR ? 0 : month, 1);
    return this.#startFirstWeek(first) + 7 * (fields[latestWeek] - 1) +
        modulo(weekday - this.#firstWeekday, 7);
  }
  #resolve() {
    const [fields, order] = [this.#fields, this.#order];
    if (!fields) return this.#millis;
    const hour = Math.max(order[HOUR], order[AM_PM]) > order[HOUR_OF_DAY] ?
        fields[HOUR] + 12 * fields[AM_PM] :
        fields[HOUR_OF_DAY];
    const time = ((hour * 60 + fields[MINUTE]) * 60 + fields[SECOND]) * 1000 + fields[MILLISECOND];
    this.#moveTo(this.#resolveDays(fields, order), time);
    if (!this.#isLenient) {
      const wrong = order.findIndex((age, i) => age > DERIVED && this.#read(i) != fields[i]);
      if (wrong >= 0) {
        [this.#fields, this.#order] = [fields, order];
        ladle.refuseArgument(`Calendar.${Object.keys(FIELDS)[wrong]}`, fields[wrong]);
      }
    }
    return this.#millis;
  }
  #moveTo(days, time) {
    [this.#millis, this.#fields] = [ladle.toInstant(days * DAY + time, this.#zone), null];
  }
  #set(field, value, method = 'set') {
    if (!(field in LEAST)) refuseField(method, field);
    if (!this.#fields) {
      const moment = this.#split();
      this.#fields = LEAST.map((_, one) => this.#read(one, moment));
      this.#order = LEAST.map(() => DERIVED);
    }
    this.#fields[field] = value;
    this.#order[field] = ++this.#latest;
  }
  #setParts(parts) { parts.forEach((value, i) => this.#set(PARTS[i], value)); }
  #addMonths(amount) {
    const {year, month, day, time} = this.#split();
    const kept = Math.min(day, countDaysOfMonth(year, month + amount));
    this.#moveTo(countDays(year, month + amount, kept), time);
  }

  'getTimeInMillis()'() { return this.#resolve(); }
  'setTimeInMillis(long)'(millis) { [this.#millis, this.#fields] = [Number(millis), null]; }
  'getTime()'() { return new JavaDate(this.#resolve()); }
  'setTime(Date)'(date) { this.setTimeInMillis(date.getTime()); }
  'getTimeZone()'() { return new TimeZone(this.#zone); }
  'setTimeZone(TimeZone)'(zone) { this.#zone = TimeZone.nameOf(zone); }
  'getFirstDayOfWeek()'() { return this.#firstWeekday; }
  'setFirstDayOfWeek(int)'(day) { this.#firstWeekday = day; }
  'getMinimalDaysInFirstWeek()'() { return this.#leastDays; }
  'setMinimalDaysInFirstWeek(int)'(days) { this.#leastDays = days; }
  'isLenient()'() { return this.#isLenient; }
  'setLenient(boolean)'(isLenient) { this.#isLenient = isLenient; }
  'getWeekYear()'() { return this.#findWeekYear(this.#split()); }
  'getWeeksInWeekYear()'() { return this.#countWeeksOfYear(this.getWeekYear()); }
  #countWeeksOfYear(year) {
    return this.#countWeeks(
        this.#startFirstWeek(countDays(year + 1, 0, 1)) - 1, countDays(year, 0, 1));
  }
  'isLeapYear(int)'(year) { return countDaysOfMonth(year, 1) == 29; }
  'clone()'() {
    const copy = new Calendar(this.#millis, this.#zone);
    [copy.#fields, copy.#order] = [this.#fields?.slice(), this.#order?.slice()];
    [copy.#firstWeekday, copy.#leastDays] = [this.#firstWeekday, this.#leastDays];
    [copy.#isLenient, copy.#latest] = [this.#isLenient, this.#latest];
    return copy;
  }
  'compareTo(Calendar)'(other) {
    return Math.sign(this.clone().#resolve() - other.clone().#resolve());
  }
  'before(Object)'(other) { return other instanceof Calendar && this.compareTo(other) < 0; }
  'after(Object)'(other) { return other instanceof Calendar && this.compareTo(other) > 0; }
  'equals(Object)'(other) {
    const describe =
        one => [one.#isLenient, one.#firstWeekday, one.#leastDays, one.timeZone.getID()];
    return other instanceof Calendar && this.compareTo(other) == 0 &&
        `${describe(this)}` == `${describe(other)}`;
  }

  'get(int)'(field) { return this.#read(field); }
  'getDisplayName(int,int,Locale)'(field, style, locale) {
    const mask =
        NAME_MASKS[field]?.[style - Calendar.SHORT] ?? refuseField('getDisplayName', field);
    return ladle.formatDate(this.#resolve(), mask, locale, this.#zone);
  }
  'set(int,int)'(field, value) { this.#set(field, value); }
  'set(int,int,int)'(...parts) { this.#setParts(parts); }
  'set(int,int,int,int,int)'(...parts) { this.#setParts(parts); }
  'set(int,int,int,int,int,int)'(...parts) { this.#setParts(parts); }
  'clear()'() {
    this.#fields = [1, 1970, ...LEAST.slice(MONTH)];
    this.#order = LEAST.map(() => 0);
  }
  'clear(int)'(field) {
    this.#set(field, {[ERA]: 1, [YEAR]: 1970}[field] ?? LEAST[field], 'clear');
    this.#order[field] = 0;
  }
  'add(int,int)'(field, amount) {
    if (amount == 0) return;
    if (field in MILLISECONDS) {
      this.#millis = this.#resolve() + amount * MILLISECONDS[field];
    } else if (field in DAYS || field == AM_PM) {
      const {days, time} = this.#split();
      this.#moveTo(days + amount * (DAYS[field] ?? 0.5), time);
    } else if (field == YEAR || field == MONTH) {
      this.#addMonths(field == YEAR ? 12 * amount : amount);
    } else {
      refuseField('add', field);
    }
  }
  'roll(int,boolean)'(field, isUp) { this.roll(field, isUp ? 1 : -1); }
  'roll(int,int)'(field, amount) {
    if (amount == 0 || field == YEAR) return this.add(field, amount);
    if (!(field in MILLISECONDS) && ![MONTH, DATE, DAY_OF_YEAR].includes(field))
      refuseField('roll', field);
    const value = this.#read(field), least = LEAST[field];
    const span = this.getActualMaximum(field) - least + 1;
    this.add(field, least + modulo(value - least + amount, span) - value);
  }
  'getMinimum(int)'(field) { return LEAST[field] ?? refuseField('getMinimum', field); }
  'getMaximum(int)'(field) { return MOST[field] ?? refuseField('getMaximum', field); }
  'getActualMinimum(int)'(field) { return this.getMinimum(field); }
  'getActualMaximum(int)'(field) {
    const {year, month, day} = this.clone().#split(), length = countDaysOfMonth(year, month);
    switch (field) {
      case DATE:
        return length;
      case DAY_OF_YEAR:
        return countDays(year + 1, 0, 1) - countDays(year, 0, 1);
      case WEEK_OF_YEAR:
        return this.#countWeeksOfYear(year);
      case WEEK_OF_MONTH:
        return this.#countWeeks(countDays(year, month, length), countDays(year, month, 1));
      case DAY_OF_WEEK_IN_MONTH:
        return Math.ceil((length - (day - 1) % 7) / 7);
      case YEAR:
        return refuseField('getActualMaximum', field);
      default:
        return this.getMaximum(field);
    }
  }
}
expose(Calendar, 'Calendar');

for (const holder of [Calendar, Calendar.prototype]) {
  Object.assign(
      holder, FIELDS, {DAY_OF_MONTH: DATE}, number('AM PM', 0), number('BC AD', 0),
      number('SHORT LONG', 1),
      number('SUNDAY MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY', 1),
      number(
          'JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER',
          0));
}

ladle.Calendar = Calendar;
