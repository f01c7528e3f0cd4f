// A step's `_step_`.

const {Space, expose, findRunning} = ladle;

class Step extends Space {
  #step;
  // library/step.js gives its facts.
  constructor(step) {
    super();
    this.#step = step;
  }
  'getStepname()'() { return this.#step.name; }
  'getCopy()'() { return this.#step.copy; }
  'toString()'() { return `${this.#step.name}.${this.#step.copy}`; }
  'getStepMeta()'() {
    return ladle.exposeStatics({'getName()': () => this.#step.name}, 'StepMeta');
  }
  'getTrans()'() { return findRunning(0); }
  'getTransMeta()'() { return findRunning(0); }
  'isStopped()'() { return false; }
  'getLinesRead()'() { return this.#step.counts.r; }
  'getLinesWritten()'() { return this.#step.counts.w; }
  'getLinesRejected()'() { return this.#step.counts.e; }
  // A script step has no input or output of its own, and its first error ends it.
  'getLinesInput()'() { return 0; }
  'getLinesOutput()'() { return 0; }
  'getLinesUpdated()'() { return 0; }
  'getErrors()'() { return 0; }
  'getInputRowMeta()'() { return this.#step.metas.input; }
  'getOutputRowMeta()'() { return this.#step.metas.output; }
  'putRow(RowMeta,Object[])'(meta, row) {
    if (meta.size() != this.getOutputRowMeta().size()) ladle.refuseArgument('putRow', meta);
    this.#step.putRow(row);
  }
}
expose(Step, 'Step');

ladle.Step = Step;
