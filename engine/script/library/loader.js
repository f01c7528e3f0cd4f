// Runs the other modules. Most wait until a script needs them, so that it starts quickly.

// A field may be called Date or Number, and then hides the global of that name from its script.
const BUILT_INS = {
  Array,
  Boolean,
  Date,
  Error,
  Function,
  JSON,
  Map,
  Math,
  Number,
  Object,
  RegExp,
  String
};
const {defineProperty, entries, keys, values} = Object;
const Module = Function;

// What each module adds to `ladle`.
const PROVIDES = {
  'bridge': 'JavaObject expose exposeStatics text share toJava isJava',
  'date': 'LocalDate',
  'java-text': 'JavaString',
  'java-builder': 'StringBuilder',
  'java-formatter': 'formatText',
  'java-numbers': 'Integer Long Double JavaBoolean JavaMath readDouble',
  'java-decimal': 'BigDecimal RoundingMode',
  'java-time': 'JavaDate Timestamp TimeZone',
  'java-calendar': 'Calendar',
  'java-locale': 'Locale findSymbols findDatePattern',
  'java-formats': 'DateFormat SimpleDateFormat NumberFormat DecimalFormat DecimalFormatSymbols',
  'java-collections': 'ArrayList HashMap',
  'java-codecs': 'Base64 ApacheBase64 DigestUtils MessageDigest URLEncoder URLDecoder Charset UUID',
  'java-regex': 'Pattern Matcher',
  'java-system': 'File System InetAddress Const Encr',
  'results': 'toCell',
  'fields': 'ValueMeta RowMeta RowMetaAndData',
  'runtime': 'LogChannel Space Entry findRunning',
  'step-object': 'Step',
  'connection': 'DatabaseMeta',
  'job-result': 'Result',
  'value': 'Value Row',
};

ladle.load = names => names.split(' ').forEach(
    name =>
        Module('ladle', ...keys(BUILT_INS), ladle.getModule(name))(ladle, ...values(BUILT_INS)));

// Hidden from `for … in`, as Rhino has them.
ladle.define = (object, members) => {
  for (const [name, value] of entries(members))
    defineProperty(object, name, {value, writable: true, configurable: true});
};

ladle.defineLazily = (object, name, make) => defineProperty(object, name, {
  configurable: true,
  get: () => object[name] = make(),
  set: value => ladle.define(object, {[name]: value}),
});

Object.setPrototypeOf(ladle, new Proxy({}, {
                        get(_, name) {
                          for (const module in PROVIDES) {
                            if (!` ${PROVIDES[module]} `.includes(` ${name.toString()} `)) continue;
                            ladle.load(module);
                            return ladle[name];
                          }
                          return undefined;
                        },
                      }));
