// What a script sees of the run: its step or entry, the files that are running, and the log.
//
// A level counts the running files from the script's own, which is 0. See script/host-frames.c.

const {JavaObject, expose, text, readAll} = ladle;
// The level of the variables of the step or entry itself.
const OWN = -1;
// In the order of LadleLogLevel.
const LOG_LEVELS = ['Nothing', 'Error', 'Minimal', 'Basic', 'Detailed', 'Debug', 'Rowlevel'];

class LogLevel extends JavaObject {
  'getLevel()'() { return ladle.getLogLevel(); }
  'getCode()'() { return LOG_LEVELS[this.getLevel()]; }
  'toString()'() { return LOG_LEVELS[this.getLevel()].toUpperCase(); }
}
expose(LogLevel, 'LogLevel');

class LogChannel extends JavaObject {
  #subject;
  // A null subject is the step or entry.
  constructor(subject) {
    super();
    this.#subject = subject;
  }
  static GENERAL = new LogChannel('General');
  static 'new(Object)'(subject) { return new LogChannel(String(subject)); }
  static 'new(Object,Object)'(subject) { return LogChannel.new(subject); }
  static write(channel, level, message) { ladle.log(level, message, channel.#subject); }

  'getLogLevel()'() { return new LogLevel(); }
}
for (const level of LOG_LEVELS.slice(1)) {
  // Further arguments take the places {0}, {1} and so on.
  LogChannel.prototype[`log${level}(String?,...)`] = function(message, ...values) {
    const fill = (whole, place) => place < values.length ? String(values[place]) : whole;
    LogChannel.write(this, level, String(message).replace(/\{(\d+)\}/g, fill));
  };
  LogChannel.prototype[`is${level == 'Rowlevel' ? 'RowLevel' : level}()`] = () =>
      ladle.getLogLevel() >= LOG_LEVELS.indexOf(level);
}
expose(LogChannel, 'LogChannel');

// What has variables and can log.
class Space extends LogChannel {
  #level;
  constructor(level = OWN, subject = null) {
    super(subject);
    this.#level = level;
  }
  'getLogChannel()'() { return this; }
  'getVariable(String)'(name) { return ladle.getVariableAt(this.#level, name); }
  'getVariable(String,String?)'(name, fallback) { return this.getVariable(name) ?? fallback; }
  'getBooleanValueOfVariable(String,boolean)'(name, fallback) {
    const value = ladle.getVariableAt(this.#level, name);
    return value ? /^(?:y|yes|true|1)$/i.test(value) : fallback;
  }
  'setVariable(String,String?)'(name, value) { ladle.setVariableAt(this.#level, name, value); }
  'listVariables()'() { return readAll(ladle.listVariablesAt(this.#level)).map(text); }
  'environmentSubstitute(String?)'(value) {
    return value == null ? null : ladle.expandAt(this.#level, value);
  }
  'getParentVariableSpace()'() { return findRunning(this.#level + 1); }
}
expose(Space, 'VariableSpace');

// A job or transformation, which also stands for its JobMeta or TransMeta.
class Running extends Space {
  #level;
  #facts;
  constructor(level, facts) {
    super(level, facts.name);
    [this.#level, this.#facts] = [level, facts];
  }
  static findCaller(running, isJob) {
    const caller = findRunning(running.#level + 1);
    return caller?.#facts.isJob == isJob ? caller : null;
  }
  #listParameters() {
    const cells = readAll(ladle.listParametersAt(this.#level));
    return Array.from({length: cells.length / 4}, (_, i) => {
      const [name, fallback, description, value] = cells.slice(4 * i, 4 * i + 4);
      return {name, fallback, description, value: this.#findChanged(name) ?? value ?? ''};
    });
  }
  // Only an entry can change a parameter, and only of its own job.
  #canChange() { return this.#level == 0 && this.#facts.isJob; }
  #findChanged(name) { return this.#canChange() ? ladle.getChangedParameter(name) : null; }
  #findParameter(name) { return this.#listParameters().find(one => one.name == name); }

  'getName()'() { return this.#facts.name; }
  'toString()'() { return this.#facts.name; }
  'getFilename()'() { return this.#facts.path; }
  'getBatchId()'() { return this.#facts.batchId; }
  'getPassedBatchId()'() { return this.#facts.passedBatchId; }
  'getParentJob()'() { return Running.findCaller(this, true); }
  'getParentTrans()'() { return Running.findCaller(this, false); }
  // A script does not outlive a stop.
  'isStopped()'() { return false; }

  'listParameters()'() { return this.#listParameters().map(({name}) => text(name)); }
  'getParameterValue(String)'(name) { return this.#findParameter(name)?.value ?? null; }
  'getParameterDefault(String)'(name) { return this.#findParameter(name)?.fallback ?? null; }
  'getParameterDescription(String)'(name) { return this.#findParameter(name)?.description ?? null; }
  'setParameterValue(String,String?)'(name, value) {
    if (!this.#canChange()) ladle.lackForm(`setParameterValue (${this})`);
    if (this.#findParameter(name)) ladle.changeParameter(name, value ?? '');
  }
  'activateParameters()'() {
    for (const {name, fallback, value} of this.#listParameters())
      this.setVariable(name, value || fallback || '');
  }

  'getDatabaseNames()'() { return readAll(ladle.listConnectionsAt(this.#level)).map(text); }
  'nrDatabases()'() { return this.getDatabaseNames().length; }
  'getDatabases()'() {
    return new ladle.ArrayList(this.getDatabaseNames().map(name => this.findDatabase(name)));
  }
  'getDatabase(int)'(index) { return this.getDatabases().get(index); }
  'findDatabase(String)'(name) {
    const found = new ladle.DatabaseMeta(this.#level, name);
    return found.getName() && found;
  }
}
expose(Running, 'Running');

class Job extends Running {
  'getJobname()'() { return this.getName(); }
  'getJobMeta()'() { return this; }
  // A job counts its errors only when it ends.
  'getErrors()'() { return 0; }
}
expose(Job, 'Job');

class Trans extends Running {
  'getTransMeta()'() { return this; }
}
expose(Trans, 'Trans');

function findRunning(level) {
  const [isJob, name, path, batchId, passedBatchId] = readAll(ladle.describeFrame(level));
  if (isJob === undefined) return null;
  // Without a log table, a job's number is -1 and a transformation's 0.
  const facts = {isJob, name, path, batchId: isJob && batchId <= 0 ? -1 : batchId, passedBatchId};
  return isJob ? new Job(level, facts) : new Trans(level, facts);
}

class Entry extends Space {
  #name;
  constructor(name) {
    super();
    this.#name = name;
  }
  'getName()'() { return this.#name; }
  'toString()'() { return this.#name; }
  'getParentJob()'() { return findRunning(0); }
  'getParentJobMeta()'() { return findRunning(0); }
}
expose(Entry, 'JobEntry');

Object.assign(ladle, {LogChannel, Space, Entry, findRunning});
