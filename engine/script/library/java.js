// The Java classes that scripts can name. The check of a file looks for their names here.

// Each is the name of a member of `ladle`.
const CLASSES = {
  'java.io.File': 'File',
  'java.lang.Boolean': 'JavaBoolean',
  'java.lang.Double': 'Double',
  'java.lang.Integer': 'Integer',
  'java.lang.Long': 'Long',
  'java.lang.Math': 'JavaMath',
  'java.lang.String': 'JavaString',
  'java.lang.StringBuffer': 'StringBuilder',
  'java.lang.StringBuilder': 'StringBuilder',
  'java.lang.System': 'System',
  'java.math.BigDecimal': 'BigDecimal',
  'java.math.RoundingMode': 'RoundingMode',
  'java.net.InetAddress': 'InetAddress',
  'java.net.URLDecoder': 'URLDecoder',
  'java.net.URLEncoder': 'URLEncoder',
  'java.nio.charset.Charset': 'Charset',
  'java.nio.charset.StandardCharsets': 'Charset',
  'java.security.MessageDigest': 'MessageDigest',
  'java.sql.Timestamp': 'Timestamp',
  'java.text.DateFormat': 'DateFormat',
  'java.text.DecimalFormat': 'DecimalFormat',
  'java.text.DecimalFormatSymbols': 'DecimalFormatSymbols',
  'java.text.NumberFormat': 'NumberFormat',
  'java.text.SimpleDateFormat': 'SimpleDateFormat',
  'java.util.ArrayList': 'ArrayList',
  'java.util.Base64': 'Base64',
  'java.util.Calendar': 'Calendar',
  'java.util.Date': 'JavaDate',
  'java.util.GregorianCalendar': 'Calendar',
  'java.util.HashMap': 'HashMap',
  'java.util.Locale': 'Locale',
  'java.util.TimeZone': 'TimeZone',
  'java.util.UUID': 'UUID',
  'java.util.regex.Matcher': 'Matcher',
  'java.util.regex.Pattern': 'Pattern',
  'org.apache.commons.codec.binary.Base64': 'ApacheBase64',
  'org.apache.commons.codec.digest.DigestUtils': 'DigestUtils',
  'org.pentaho.di.core.Const': 'Const',
  'org.pentaho.di.core.RowMetaAndData': 'RowMetaAndData',
  'org.pentaho.di.core.encryption.Encr': 'Encr',
  'org.pentaho.di.core.logging.LogChannel': 'LogChannel',
  'org.pentaho.di.core.row.ValueMetaInterface': 'ValueMeta',
};

const NAME = Symbol();

// Rhino lets a class be called without `new`, and fails on a member that it lacks.
function findClass(name) {
  const type = ladle[CLASSES[name] ?? ladle.lackClass(name)];
  const make = given => type.new ? type.new(...given) : ladle.lackForm(`new ${name}`);
  return new Proxy(type, {
    apply: (_, receiver, given) => make(given),
    construct: (_, given) => make(given),
    get(_, member) {
      if (member === NAME) return name;
      if (typeof member == 'symbol' || member in type) return type[member];
      return ladle.lackForm(`${name}.${member}`);
    },
  });
}

function makePackage(prefix) {
  return new Proxy({[NAME]: prefix}, {
    get(known, name) {
      if (typeof name == 'symbol' || name in known) return known[name];
      return known[name] =
                 /^[A-Z]/.test(name) ? findClass(prefix + name) : makePackage(`${prefix}${name}.`);
    },
  });
}

const Packages = makePackage('');

function importClasses(accepts) {
  for (const name of Object.keys(CLASSES).filter(accepts))
    globalThis[name.split('.').at(-1)] ??= findClass(name);
}

ladle.define(globalThis, {
  Packages,
  java: Packages.java,
  javax: Packages.javax,
  org: Packages.org,
  com: Packages.com,
  importPackage: (...wanted) =>
      importClasses(name => wanted.some(one => name.replace(/\w+$/, '') == one[NAME])),
  importClass: (...wanted) => importClasses(name => wanted.some(one => name == one[NAME])),
});
