// Java's locales, with the symbols and date patterns that Java 8 has for them.

const {JavaObject, expose} = ladle;

// For dates and for times, each from FULL to SHORT.
const PATTERNS = {
  de: [
    `EEEE, d. MMMM yyyy|d. MMMM yyyy|dd.MM.yyyy|dd.MM.yy`,
    `HH:mm' Uhr 'z|HH:mm:ss z|HH:mm:ss|HH:mm`,
  ],
  de_AT: [
    `EEEE, dd. MMMM yyyy|dd. MMMM yyyy|dd.MM.yyyy|dd.MM.yy`,
    `HH:mm' Uhr 'z|HH:mm:ss z|HH:mm:ss|HH:mm`,
  ],
  en: [
    `EEEE, MMMM d, yyyy|MMMM d, yyyy|MMM d, yyyy|M/d/yy`,
    `h:mm:ss a z|h:mm:ss a z|h:mm:ss a|h:mm a`,
  ],
  en_AU: [
    `EEEE, d MMMM yyyy|d MMMM yyyy|dd/MM/yyyy|d/MM/yy`,
    `h:mm:ss a z|h:mm:ss a|h:mm:ss a|h:mm a`,
  ],
  en_CA: [
    `EEEE, MMMM d, yyyy|MMMM d, yyyy|d-MMM-yyyy|dd/MM/yy`,
    `h:mm:ss 'o''clock' a z|h:mm:ss z a|h:mm:ss a|h:mm a`,
  ],
  en_GB: [
    `EEEE, d MMMM yyyy|dd MMMM yyyy|dd-MMM-yyyy|dd/MM/yy`,
    `HH:mm:ss 'o''clock' z|HH:mm:ss z|HH:mm:ss|HH:mm`,
  ],
  en_IN: [
    `EEEE, d MMMM, yyyy|d MMMM, yyyy|d MMM, yyyy|d/M/yy`,
    `h:mm:ss a z|h:mm:ss a z|h:mm:ss a|h:mm a`,
  ],
  es: [
    `EEEE d' de 'MMMM' de 'yyyy|d' de 'MMMM' de 'yyyy|dd-MMM-yyyy|d/MM/yy`,
    `HH'H'mm'' z|H:mm:ss z|H:mm:ss|H:mm`,
  ],
  es_MX: [
    `EEEE d' de 'MMMM' de 'yyyy|d' de 'MMMM' de 'yyyy|d/MM/yyyy|d/MM/yy`,
    `hh:mm:ss a z|hh:mm:ss a z|hh:mm:ss a|hh:mm a`,
  ],
  fr: [
    `EEEE d MMMM yyyy|d MMMM yyyy|d MMM yyyy|dd/MM/yy`,
    `HH' h 'mm z|HH:mm:ss z|HH:mm:ss|HH:mm`,
  ],
  fr_CA: [
    `EEEE d MMMM yyyy|d MMMM yyyy|yyyy-MM-dd|yy-MM-dd`,
    `H' h 'mm z|HH:mm:ss z|HH:mm:ss|HH:mm`,
  ],
  it: [
    `EEEE d MMMM yyyy|d MMMM yyyy|d-MMM-yyyy|dd/MM/yy`,
    `H.mm.ss z|H.mm.ss z|H.mm.ss|H.mm`,
  ],
  ja: [
    `yyyy'年'M'月'd'日'|yyyy/MM/dd|yyyy/MM/dd|yy/MM/dd`,
    `H'時'mm'分'ss'秒' z|H:mm:ss z|H:mm:ss|H:mm`,
  ],
  ko: [
    `yyyy'년' M'월' d'일' EEEE|yyyy'년' M'월' d'일' '('EE')'|yyyy. M. d|yy. M. d`,
    `a h'시' mm'분' ss'초' z|a h'시' mm'분' ss'초'|a h:mm:ss|a h:mm`,
  ],
  nl: [
    `EEEE d MMMM yyyy|d MMMM yyyy|d-MMM-yyyy|d-M-yy`,
    `H:mm:ss' uur' z|H:mm:ss z|H:mm:ss|H:mm`,
  ],
  pt: [
    `EEEE, d' de 'MMMM' de 'yyyy|d' de 'MMMM' de 'yyyy|d/MMM/yyyy|dd-MM-yyyy`,
    `HH'H'mm'm' z|H:mm:ss z|H:mm:ss|H:mm`,
  ],
  pt_BR: [
    `EEEE, d' de 'MMMM' de 'yyyy|d' de 'MMMM' de 'yyyy|dd/MM/yyyy|dd/MM/yy`,
    `HH'h'mm'min'ss's' z|H'h'm'min's's' z|HH:mm:ss|HH:mm`,
  ],
  ru: [
    `d MMMM yyyy 'г.'|d MMMM yyyy 'г.'|dd.MM.yyyy|dd.MM.yy`,
    `H:mm:ss z|H:mm:ss z|H:mm:ss|H:mm`,
  ],
  zh: [
    `yyyy'年'M'月'd'日' EEEE|yyyy'年'M'月'd'日'|yyyy-M-d|yy-M-d`,
    `ahh'时'mm'分'ss'秒' z|ahh'时'mm'分'ss'秒'|H:mm:ss|ah:mm`,
  ],
  zh_TW: [
    `yyyy'年'M'月'd'日' EEEE|yyyy'年'M'月'd'日'|yyyy/M/d|yyyy/M/d`,
    `ahh'時'mm'分'ss'秒' z|ahh'時'mm'分'ss'秒'|a hh:mm:ss|a h:mm`,
  ],
};
// These have the patterns of their language.
const USUAL = [
  'de_CH', 'de_DE', 'en_US', 'es_ES', 'fr_FR', 'it_IT', 'ja_JP', 'ko_KR', 'nl_NL', 'pt_PT', 'ru_RU',
  'zh_CN'
];
// The decimal and grouping symbols, where ICU has others by now.
const SYMBOLS = {
  de_AT: ',.',
  de_CH: '.\'',
  pt_PT: ',.'
};

class Locale extends JavaObject {
  #language;
  #country;
  constructor(language, country = '') {
    super();
    [this.#language, this.#country] = [language.toLowerCase(), country.toUpperCase()];
  }
  static 'new(String)'(language) { return new Locale(language); }
  static 'new(String,String)'(language, country) { return new Locale(language, country); }
  static 'getDefault()'() { return Locale.US; }

  'getLanguage()'() { return this.#language; }
  'getCountry()'() { return this.#country; }
  'toLanguageTag()'() { return [this.#language || 'und', this.#country].filter(Boolean).join('-'); }
  'toString()'() { return this.#country ? `${this.#language}_${this.#country}` : this.#language; }
  'equals(Object)'(other) { return other instanceof Locale && `${other}` == `${this}`; }
}
expose(Locale, 'Locale');

for (const [name, code] of Object.entries({
       ROOT: '',
       ENGLISH: 'en',
       US: 'en_US',
       UK: 'en_GB',
       CANADA: 'en_CA',
       CANADA_FRENCH: 'fr_CA',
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
  Locale[name] = new Locale(...code.split('_'));

const symbols = new Map(Object.entries(SYMBOLS).map(([name, pair]) => [name, [...pair]]));

// The decimal and grouping symbols.
function findSymbols(locale) {
  const name = String(locale) || 'en';
  if (!symbols.has(name)) {
    const parts = new Intl.NumberFormat(name.replace('_', '-')).formatToParts(1234567.5);
    const find = type => parts.find(part => part.type == type).value.replace('\u202f', '\u00a0');
    symbols.set(name, [find('decimal'), find('group')]);
  }
  return symbols.get(name);
}

// A style that is null leaves out the date or the time.
function findDatePattern(locale, dateStyle, timeStyle) {
  const name = String(locale);
  const patterns = PATTERNS[USUAL.includes(name) ? name.slice(0, 2) : name] ??
      ladle.lackForm(`DateFormat (${name})`);
  const pick = (style, i) => style == null ?
      [] :
      patterns[i].split('|')[style] ?? ladle.refuseArgument('DateFormat', style);
  return [dateStyle, timeStyle].flatMap(pick).join(' ');
}

Object.assign(ladle, {Locale, findSymbols, findDatePattern});
