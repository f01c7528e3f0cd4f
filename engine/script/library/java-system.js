// Java's files, system and addresses, and Kettle's own utilities.

const {JavaObject, expose, exposeStatics, text} = ladle;

function attempt(work) {
  try {
    work();
    return true;
  } catch {
    return false;
  }
}

// A drive, a server or a slash.
const ROOT = /^(?:[a-z]:[/\\]|\\\\|[/\\])?/i;

// A path with a backslash is written as Windows does, unless it is a URL or starts as Linux's do.
function tidy(path) {
  const isForWindows = path.includes('\\') && !/^(?:\/(?!\/)|\w\w+:)/.test(path);
  // The slashes after the scheme of a URL stay.
  path = isForWindows ? path.replaceAll('/', '\\').replace(/(?<!^)\\{2,}/g, '\\') :
                        path.replaceAll('\\', '/').replace(/(?<!^\w\w+:\/*)\/{2,}/g, '/');
  return path == ROOT.exec(path)[0] ? path : path.replace(/[/\\]$/, '');
}

const findNameStart = path => Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1;

class File extends JavaObject {
  #path;
  constructor(path) {
    super();
    this.#path = tidy(path);
  }
  static separator = text('/');
  static pathSeparator = text(':');
  static 'new(String)'(path) { return new File(path); }
  static 'new(String?,String)'(parent, name) {
    return new File(parent == null ? name : `${parent}/${name}`);
  }

  #describe() { return this.#path == '' ? [] : ladle.readAll(ladle.describeFile(this.#path)); }
  'toString()'() { return this.#path; }
  'getPath()'() { return this.#path; }
  'isAbsolute()'() { return /^(?:[/\\]|\w+:)/.test(this.#path); }
  'getAbsolutePath()'() { return this.getAbsoluteFile().#path; }
  'getAbsoluteFile()'() {
    return this.isAbsolute() ? this : File.new(new File('.').#describe()[0], this.#path);
  }
  'getName()'() { return this.#path.slice(findNameStart(this.#path)); }
  'getParent()'() {
    const [root] = ROOT.exec(this.#path), start = findNameStart(this.#path);
    if (start == 0 || this.#path == root) return null;
    return this.#path.slice(0, Math.max(start - 1, root.length));
  }
  'getParentFile()'() { return this.getParent() && File.new(this.getParent()); }
  'exists()'() { return this.#describe().length > 1; }
  'isDirectory()'() { return this.#describe()[1] === true; }
  'isFile()'() { return this.#describe()[1] === false; }
  'length()'() { return this.#describe()[2] ?? 0; }
  'lastModified()'() { return this.#describe()[3] ?? 0; }
  'list()'() {
    return this.isDirectory() ? ladle.readAll(ladle.listFolder(this.#path)).map(text) : null;
  }
  'listFiles()'() { return this.list()?.map(name => File.new(this, name)) ?? null; }
  'mkdirs()'() { return !this.exists() && attempt(() => ladle.createFolder(this.#path)); }
  'mkdir()'() { return (this.getParentFile()?.isDirectory() ?? true) && this.mkdirs(); }
  'createNewFile()'() {
    if (this.exists()) return false;
    ladle.touch(this.#path);
    return true;
  }
  'delete()'() {
    if (!this.exists() || this.list()?.length > 0) return false;
    return attempt(() => ladle.deleteFile(this.#path));
  }
  'renameTo(File)'(other) { return attempt(() => ladle.moveFile(this.#path, other.#path)); }
  'equals(Object)'(other) { return other instanceof File && other.#path == this.#path; }
}
expose(File, 'File');

const PROPERTIES = {
  'line.separator': () => '\n',
  'file.separator': () => '/',
  'path.separator': () => ':',
  'os.name': () => 'Linux',
  'user.dir': () => new File('').getAbsolutePath(),
  'user.home': () => ladle.getEnvironment('HOME'),
  'user.name': () => ladle.getEnvironment('USER'),
  'java.io.tmpdir': () => '/tmp',
};
const getProperty = (name, fallback = null) =>
    ladle.getVariable(name) ?? PROPERTIES[name]?.() ?? fallback;
const print = line => ladle.log('Minimal', line ?? '') ?? undefined;
const printer = exposeStatics(
    {'print(Object)': print, 'println(Object)': print, 'println()': print}, 'PrintStream');

const System = {
  out: printer,
  err: printer,
  'currentTimeMillis()': Date.now,
  'nanoTime()': () => Date.now() * 1e6,
  'lineSeparator()': () => '\n',
  'getProperty(String)': getProperty,
  'getProperty(String,String?)': getProperty,
  'setProperty(String,String)'(name, value) {
    const old = getProperty(name);
    ladle.setVariable(name, value, Infinity);
    return old;
  },
  'getenv(String)': name => ladle.getEnvironment(name),
};

class InetAddress extends JavaObject {
  #name;
  constructor(name) {
    super();
    this.#name = name;
  }
  static 'getByName(String)'(name) { return new InetAddress(name); }
  static 'getLocalHost()'() { return new InetAddress(ladle.getHostName()); }

  #isAddress() { return /^[\d.]+$|:/.test(this.#name); }
  'getHostName()'() { return this.#isAddress() ? this.getCanonicalHostName() : this.#name; }
  'getCanonicalHostName()'() { return ladle.resolve(this.#name, true) ?? this.getHostAddress(); }
  'getHostAddress()'() {
    return ladle.resolve(this.#name, false) ?? ladle.refuseArgument('getByName', this.#name);
  }
  'toString()'() { return `${this.#isAddress() ? '' : this.#name}/${this.getHostAddress()}`; }
}
expose(InetAddress, 'InetAddress');

const unlessNull = work => value => value == null ? null : work(value);
const readOr = read => (written, fallback) => {
  attempt(() => fallback = read(written));
  return fallback;
};

const Const = {
  CR: text('\n'),
  FILE_SEPARATOR: text('/'),
  'isWindows()': () => false,
  'isEmpty(String?)': value => !value,
  'isEmpty(Object[])': values => values.length == 0,
  'isEmpty(Collection)': values => values.isEmpty(),
  'NVL(String?,String?)': (value, fallback) => value || fallback,
  'nullToEmpty(String?)': value => value ?? '',
  'trim(String?)': unlessNull(value => ladle.trim(value)),
  'ltrim(String?)': unlessNull(value => ladle.trim(value + '.').slice(0, -1)),
  'rtrim(String?)': unlessNull(value => ladle.trim('.' + value).slice(1)),
  'initCap(String?)': unlessNull(value => ladle.initCap(value)),
  'getDigitsOnly(String?)': unlessNull(value => ladle.getDigitsOnly(value)),
  'removeDigits(String?)': unlessNull(value => ladle.removeDigits(value)),
  'replace(String?,String?,String?)': (value, part, other) =>
      value == null || part == null || other == null ? null : value.replaceAll(part, () => other),
  'toInt(String?,int)': readOr(written => ladle.Integer.parseInt(written)),
  'toLong(String?,long)': readOr(written => ladle.Long.parseLong(written)),
  'toDouble(String?,double)': readOr(ladle.readDouble),
};

const hasVariable = password => /\$\{.*\}|%%.*%%/.test(password);
const Encr = {
  'encryptPassword(String?)': plain => plain ? ladle.obscure(plain).replace('Encrypted ', '') : '',
  'encryptPasswordIfNotUsingVariables(String?)': plain =>
      hasVariable(plain) ? plain : `Encrypted ${Encr.encryptPassword(plain)}`,
  'decryptPassword(String?)': coded => coded ? ladle.reveal('Encrypted ' + coded) : '',
  'decryptPasswordOptionallyEncrypted(String?)': unlessNull(coded => ladle.reveal(coded)),
};

Object.assign(ladle, {
  File,
  System: exposeStatics(System, 'System'),
  InetAddress,
  Const: exposeStatics(Const, 'Const'),
  Encr: exposeStatics(Encr, 'Encr'),
});
