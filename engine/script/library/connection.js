// The settings of a connection, as the file has them.

const {JavaObject, expose, findRunning} = ladle;

class DatabaseMeta extends JavaObject {
  #level;
  #name;
  constructor(level, name) {
    super();
    [this.#level, this.#name] = [level, name];
  }
  #read(tag) { return ladle.readConnection(this.#level, this.#name, tag); }
  'getName()'() { return this.#read('name'); }
  'getPluginId()'() { return this.#read('type'); }
  'getHostname()'() { return this.#read('server'); }
  'getDatabaseName()'() { return this.#read('database'); }
  'getDatabasePortNumberString()'() { return this.#read('port'); }
  'getUsername()'() { return this.#read('username'); }
  'getPassword()'() {
    return ladle.Encr.decryptPasswordOptionallyEncrypted(this.#read('password'));
  }
  'environmentSubstitute(String?)'(value) {
    return findRunning(this.#level).environmentSubstitute(value);
  }
  'toString()'() { return this.#read('name'); }
}
expose(DatabaseMeta, 'DatabaseMeta');

ladle.DatabaseMeta = DatabaseMeta;
