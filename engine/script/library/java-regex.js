// Java's Pattern and Matcher, on the engine's regular expressions.

const {JavaObject, expose, readAll} = ladle;
// The value of each flag, and the letter that sets it within a pattern.
const FLAGS = {
  CASE_INSENSITIVE: [2, 'i'],
  COMMENTS: [4, 'x'],
  MULTILINE: [8, 'm'],
  LITERAL: [16, ''],
  DOTALL: [32, 's'],
  UNICODE_CASE: [64, 'u'],
};
const REFERENCE = /\\([^])|\$\{(\w+)\}|\$(\d+)|[$\\]/g;

const quote = plain => `\\Q${plain.replaceAll('\\E', '\\E\\\\E\\Q')}\\E`;

function spellFlags(written, flags) {
  const set = Object.values(FLAGS).filter(([value]) => flags & value);
  if (set.reduce((sum, [value]) => sum + value, 0) != flags)
    ladle.lackForm(`Pattern.compile(string, ${flags})`);
  const letters = set.map(([, letter]) => letter).join('');
  return (letters && `(?${letters})`) + (flags & Pattern.LITERAL ? quote(written) : written);
}

class Pattern extends JavaObject {
  #written;
  #flags;
  #source;
  #nGroups;
  constructor(written, flags = 0) {
    super();
    [this.#written, this.#flags, this.#source] = [written, flags, spellFlags(written, flags)];
    this.#nGroups = ladle.findGroup(null, this.#source);
  }
  static 'compile(String)'(written) { return new Pattern(written); }
  static 'compile(String,int)'(written, flags) { return new Pattern(written, flags); }
  static 'matches(String,CharSequence)'(written, text) {
    return ladle.match(text, written) != null;
  }
  static 'quote(String)'(plain) { return quote(plain); }

  'pattern()'() { return this.#written; }
  'toString()'() { return this.#written; }
  'flags()'() { return this.#flags; }
  'matcher(CharSequence)'(text) { return new Matcher(this, this.#source, this.#nGroups, text); }
  'split(CharSequence)'(text) { return this.split(text, 0); }
  'split(CharSequence,int)'(text, limit) { return ladle.text(text).split(this.#source, limit); }
}
expose(Pattern, 'Pattern');
for (const [name, [value]] of Object.entries(FLAGS)) Pattern[name] = value;

class Matcher extends JavaObject {
  #pattern;
  #source;
  #nGroups;
  #text;
  // The start and end of each group of the present match, or null.
  #places = null;
  // The same for the matches that find() has yet to give, from #next on.
  #waiting = null;
  #next = 0;
  #from = 0;
  #appended = 0;
  constructor(pattern, source, nGroups, text) {
    super();
    [this.#pattern, this.#source, this.#nGroups, this.#text] = [pattern, source, nGroups, text];
  }
  static 'quoteReplacement(String)'(plain) { return plain.replace(/[$\\]/g, '\\$&'); }

  #place(group, side) {
    if (this.#places == null || group < 0 || group > this.#nGroups)
      ladle.refuseArgument('Matcher.group', group);
    return this.#places[2 * group + side];
  }
  #number(name) {
    const group = ladle.findGroup(name, this.#source);
    return group < 0 ? ladle.refuseArgument('Matcher.group', name) : group;
  }
  #cut(group) {
    const start = this.#place(group, 0);
    return start < 0 ? null : this.#text.slice(start, this.#place(group, 1));
  }
  // A group's number has as many of the digits as name a group.
  #expand(replacement) {
    return replacement.replace(REFERENCE, (whole, escaped, name, digits) => {
      if (escaped) return escaped;
      if (name) return this.#cut(this.#number(name)) ?? '';
      if (!digits) ladle.refuseArgument('Matcher.appendReplacement', replacement);
      let length = digits.length;
      while (length > 1 && digits.slice(0, length) > this.#nGroups) length--;
      return (this.#cut(+digits.slice(0, length)) ?? '') + digits.slice(length);
    });
  }

  'pattern()'() { return this.#pattern; }
  'groupCount()'() { return this.#nGroups; }
  'reset()'() {
    this.#places = this.#waiting = null;
    this.#next = this.#from = this.#appended = 0;
    return this;
  }
  'reset(CharSequence)'(text) {
    this.#text = text;
    return this.reset();
  }
  'find()'() {
    this.#waiting ??= readAll(ladle.findMatches(this.#text, this.#source, this.#from));
    const places = this.#waiting.slice(this.#next, this.#next += 2 * (this.#nGroups + 1));
    this.#places = places.length > 0 ? places : null;
    return this.#places != null;
  }
  'find(int)'(from) {
    if (from < 0 || from > this.#text.length) ladle.refuseArgument('Matcher.find', from);
    this.reset().#from = from;
    return this.find();
  }
  'lookingAt()'() {
    if (this.find(0) && this.start() == 0) return true;
    this.reset();
    return false;
  }
  'matches()'() {
    const places = readAll(ladle.findWholeMatch(this.#text, this.#source, 0));
    this.reset();
    if (places.length == 0) return false;
    [this.#places, this.#waiting] = [places, []];
    return true;
  }
  'group()'() { return this.#cut(0); }
  'group(int)'(group) { return this.#cut(group); }
  'group(String)'(name) { return this.#cut(this.#number(name)); }
  'start()'() { return this.#place(0, 0); }
  'start(int)'(group) { return this.#place(group, 0); }
  'start(String)'(name) { return this.#place(this.#number(name), 0); }
  'end()'() { return this.#place(0, 1); }
  'end(int)'(group) { return this.#place(group, 1); }
  'end(String)'(name) { return this.#place(this.#number(name), 1); }
  'replaceAll(String)'(other) { return ladle.replaceAll(this.reset().#text, this.#source, other); }
  'replaceFirst(String)'(other) {
    this.find(0);
    return ladle.replaceFirst(this.#text, this.#source, other);
  }
  'appendReplacement(StringBuilder,String)'(buffer, other) {
    buffer.append(this.#text.slice(this.#appended, this.start()) + this.#expand(other));
    this.#appended = this.end();
    return this;
  }
  'appendTail(StringBuilder)'(buffer) { return buffer.append(this.#text.slice(this.#appended)); }
}
expose(Matcher, 'Matcher');

Object.assign(ladle, {Pattern, Matcher});
