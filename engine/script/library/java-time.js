// Java's dates and zones, on the engine's own.

const {JavaObject, expose} = ladle;
const modulo = (dividend, divisor) => (dividend % divisor + divisor) % divisor;

class TimeZone extends JavaObject {
  #name;
  // A null name is the default zone.
  constructor(name) {
    super();
    this.#name = name;
  }
  static nameOf(zone) { return zone.#name; }
  static 'getDefault()'() { return new TimeZone(null); }
  // As in Java, a zone that is not known is GMT.
  static 'getTimeZone(String)'(name) {
    const [, sign, hours, minutes = '00'] = /^GMT([-+])(\d\d?)(?::?(\d\d))?$/.exec(name) ?? [];
    if (sign) return new TimeZone(`GMT${sign}${hours.padStart(2, '0')}:${minutes}`);
    const isKnown = name != '' && ladle.nameZone(0, name) != 'GMT';
    return new TimeZone(isKnown ? name : 'GMT');
  }

  #sampleYear() {
    const year = new Date().getFullYear();
    return [0, 6].map(month => this.getOffset(Date.UTC(year, month)));
  }
  'getID()'() { return this.#name ?? ladle.nameZone(); }
  'getOffset(long)'(millis) { return ladle.toWall(Number(millis), this.#name) - Number(millis); }
  'getRawOffset()'() { return Math.min(...this.#sampleYear()); }
  'getDSTSavings()'() { return Math.max(...this.#sampleYear()) - this.getRawOffset(); }
  'useDaylightTime()'() { return this.getDSTSavings() != 0; }
  'inDaylightTime(Date)'(date) {
    return ladle.Calendar.at(date, this.#name).get(ladle.Calendar.DST_OFFSET) != 0;
  }
  'equals(Object)'(other) {
    return other instanceof TimeZone && this.getID().equals(other.getID());
  }
}
expose(TimeZone, 'TimeZone');

const fromParts = (year, ...parts) => ladle.Calendar.new(year + 1900, ...parts).getTime();

class JavaDate extends JavaObject {
  #millis;
  constructor(millis) {
    super();
    this.#millis = millis;
  }
  static 'new()'() { return new JavaDate(Date.now()); }
  static 'new(long)'(millis) { return new JavaDate(Number(millis)); }
  static 'new(String)'(written) { return ladle.lackForm(`new Date("${written}")`); }
  static 'new(int,int,int)'(...parts) { return fromParts(...parts); }
  static 'new(int,int,int,int,int)'(...parts) { return fromParts(...parts); }
  static 'new(int,int,int,int,int,int)'(...parts) { return fromParts(...parts); }

  'getTime()'() { return this.#millis; }
  'setTime(long)'(millis) { this.#millis = Number(millis); }
  'getDay()'() { return ladle.Calendar.at(this).get(ladle.Calendar.DAY_OF_WEEK) - 1; }
  'getTimezoneOffset()'() {
    return Math.trunc((this.#millis - ladle.toWall(this.#millis)) / 60000);
  }
  'compareTo(Date)'(other) { return Math.sign(this.#millis - other.#millis); }
  'before(Date)'(other) { return this.compareTo(other) < 0; }
  'after(Date)'(other) { return this.compareTo(other) > 0; }
  'equals(Object)'(other) { return other instanceof JavaDate && this.compareTo(other) == 0; }
  'clone()'() { return new JavaDate(this.#millis); }
  'toGMTString()'() {
    return ladle.formatDate(this.#millis, 'd MMM yyyy HH:mm:ss \'GMT\'', 'en_US', 'UTC');
  }
  'toLocaleString()'() { return ladle.DateFormat.getDateTimeInstance().format(this); }
  'toString()'() { return ladle.formatDate(this.#millis, 'EEE MMM dd HH:mm:ss zzz y', 'en_US'); }
}
for (const [name, field] of Object.entries({
       Year: 'YEAR',
       Month: 'MONTH',
       Date: 'DATE',
       Hours: 'HOUR_OF_DAY',
       Minutes: 'MINUTE',
       Seconds: 'SECOND',
     })) {
  const base = name == 'Year' ? 1900 : 0;
  ladle.define(JavaDate.prototype, {
    [`get${name}()`]() { return ladle.Calendar.at(this).get(ladle.Calendar[field]) - base; },
    [`set${name}(int)`](value) {
      const calendar = ladle.Calendar.at(this);
      calendar.set(ladle.Calendar[field], value + base);
      JavaDate.prototype.setTime.call(this, calendar.getTimeInMillis());
    },
  });
}
expose(JavaDate, 'Date');

class Timestamp extends JavaDate {
  #nanoseconds;  // past the millisecond
  constructor(millis, nanoseconds = 0) {
    super(millis);
    this.#nanoseconds = nanoseconds;
  }
  static 'new(long)'(millis) { return new Timestamp(Number(millis)); }
  static 'valueOf(String)'(written) {
    const [, year, month, day, hour, minute, second, fraction = ''] =
        /^\s*(\d{4})-(\d\d?)-(\d\d?) (\d+):(\d+):(\d+)(?:\.(\d{1,9}))?\s*$/.exec(written) ?? [];
    if (!(month >= 1 && month <= 12 && day >= 1 && day <= 31))
      ladle.refuseValue(written, 'Timestamp');
    const calendar = ladle.Calendar.new(+year, month - 1, +day, +hour, +minute, +second);
    const stamp = new Timestamp(calendar.getTimeInMillis());
    stamp.setNanos(+fraction.padEnd(9, '0'));
    return stamp;
  }

  'getNanos()'() { return modulo(this.getTime(), 1000) * 1e6 + this.#nanoseconds; }
  'setNanos(int)'(nanos) {
    if (nanos < 0 || nanos >= 1e9) ladle.refuseArgument('Timestamp.setNanos', nanos);
    this.setTime(Math.floor(this.getTime() / 1000) * 1000 + Math.floor(nanos / 1e6));
    this.#nanoseconds = nanos % 1e6;
  }
  'setTime(long)'(millis) {
    super.setTime(millis);
    this.#nanoseconds = 0;
  }
  'compareTo(Date)'(other) {
    const others = other instanceof Timestamp ? other.#nanoseconds : 0;
    return super.compareTo(other) || Math.sign(this.#nanoseconds - others);
  }
  'equals(Object)'(other) { return other instanceof Timestamp && this.compareTo(other) == 0; }
  'clone()'() { return new Timestamp(this.getTime(), this.#nanoseconds); }
  'toString()'() {
    const fraction = String(this.getNanos()).padStart(9, '0').replace(/(?<=.)0+$/, '');
    return ladle.formatDate(this.getTime(), 'yyyy-MM-dd HH:mm:ss.') + fraction;
  }
}
expose(Timestamp, 'Timestamp');

Object.assign(ladle, {JavaDate, Timestamp, TimeZone});
