// Java's lists and maps. They hold Java's objects, so a number that goes in comes out a Double.

const {JavaObject, expose, isJava} = ladle;

const areEqual = (first, second) => isJava(first) ? first.equals(second) : first === second;

class ListIterator extends JavaObject {
  #items;
  #next = 0;
  constructor(items) {
    super();
    this.#items = items;
  }
  'hasNext()'() { return this.#next < this.#items.length; }
  'next()'() {
    return this.hasNext() ? this.#items[this.#next++] : ladle.refuseArgument('next', this.#next);
  }
  'remove()'() {
    if (this.#next == 0 || Object.isFrozen(this.#items)) ladle.lackForm('Iterator.remove()');
    this.#items.splice(--this.#next, 1);
  }
}
expose(ListIterator, 'Iterator');

// What can only be read.
class Collection extends JavaObject {
  #items;
  constructor(items) {
    super();
    this.#items = items;
  }
  static of(items) { return new Collection(Object.freeze(items)); }
  [Symbol.iterator]() { return this.#items.values(); }
  get 0() { return ladle.lackForm('List[0]'); }
  'size()'() { return this.#items.length; }
  'isEmpty()'() { return this.#items.length == 0; }
  'contains(Object)'(item) { return this.#items.some(other => areEqual(item, other)); }
  'containsAll(Collection)'(items) { return [...items].every(item => this.contains(item)); }
  'iterator()'() { return new ListIterator(this.#items); }
  'toArray()'() { return [...this.#items]; }
  'toString()'() { return `[${this.#items.map(String).join(', ')}]`; }
}
expose(Collection, 'Collection');

class ArrayList extends Collection {
  #items;
  // It changes the array that it is given.
  constructor(items = []) {
    super(items);
    this.#items = items;
  }
  static 'new()'() { return new ArrayList(); }
  static 'new(int)'(room) {
    return room < 0 ? ladle.refuseArgument('ArrayList', room) : new ArrayList();
  }
  static 'new(Collection)'(items) { return new ArrayList([...items]); }

  #check(index, end = this.#items.length) {
    return index >= 0 && index < end ? index : ladle.refuseArgument('ArrayList', index);
  }
  'get(int)'(index) { return this.#items[this.#check(index)]; }
  'set(int,Object)'(index, item) { return this.#items.splice(this.#check(index), 1, item)[0]; }
  'add(Object)'(item) { return this.#items.push(item) > 0; }
  'add(int,Object)'(index, item) {
    this.#items.splice(this.#check(index, this.size() + 1), 0, item);
  }
  'addAll(Collection)'(items) {
    for (const item of Array.from(items)) this.#items.push(item);
    return !items.isEmpty();
  }
  'remove(int)'(index) { return this.#items.splice(this.#check(index), 1)[0]; }
  'remove(Object)'(item) {
    const index = this.indexOf(item);
    if (index >= 0) this.#items.splice(index, 1);
    return index >= 0;
  }
  'clear()'() { this.#items.length = 0; }
  'indexOf(Object)'(item) { return this.#items.findIndex(other => areEqual(item, other)); }
  'lastIndexOf(Object)'(item) { return this.#items.findLastIndex(other => areEqual(item, other)); }
  'clone()'() { return ArrayList.new(this); }
  'equals(Object)'(other) {
    return other instanceof ArrayList && other.size() == this.size() &&
        this.#items.every((item, i) => areEqual(item, other.#items[i]));
  }
}
expose(ArrayList, 'ArrayList');

class MapEntry extends JavaObject {
  #pair;
  constructor(pair) {
    super();
    this.#pair = pair;
  }
  'getKey()'() { return this.#pair[0]; }
  'getValue()'() { return this.#pair[1]; }
  'toString()'() { return this.#pair.map(String).join('='); }
}
expose(MapEntry, 'Map.Entry');

// Equal keys have the same. JavaScript's own objects equal only themselves.
function identify(key) {
  const type = ['String', 'Integer', 'Long', 'Double', 'BigDecimal'].find(one => isJava(key, one));
  if (type) return `${type} ${key}`;
  return isJava(key, 'Date') ? key.getTime() : key;
}

class HashMap extends JavaObject {
  #pairs = new Map();
  #buckets = 16;
  static 'new()'() { return new HashMap(); }

  // In Java's order, which is that of their buckets.
  #list() {
    const findBucket = ([key]) => {
      if (key !== null && !key.hashCode) ladle.lackForm(`hashCode() (${key})`);
      const hash = key?.hashCode() ?? 0;
      return (hash ^ hash >>> 16) & (this.#buckets - 1);
    };
    return Array.from(this.#pairs.values(), pair => ({pair, bucket: findBucket(pair)}))
        .sort((first, second) => first.bucket - second.bucket)
        .map(({pair}) => pair);
  }
  'size()'() { return this.#pairs.size; }
  'isEmpty()'() { return this.#pairs.size == 0; }
  'containsKey(Object)'(key) { return this.#pairs.has(identify(key)); }
  'containsValue(Object)'(value) {
    return [...this.#pairs.values()].some(pair => areEqual(value, pair[1]));
  }
  'get(Object)'(key) { return this.#pairs.get(identify(key))?.[1] ?? null; }
  'getOrDefault(Object,Object)'(key, fallback) {
    return this.containsKey(key) ? this.get(key) : fallback;
  }
  'put(Object,Object)'(key, value) {
    const old = this.get(key);
    this.#pairs.set(identify(key), [key, value]);
    if (this.#pairs.size > 0.75 * this.#buckets) this.#buckets *= 2;
    return old;
  }
  'remove(Object)'(key) {
    const old = this.get(key);
    this.#pairs.delete(identify(key));
    return old;
  }
  'clear()'() { this.#pairs.clear(); }
  'keySet()'() { return Collection.of(this.#list().map(([key]) => key)); }
  'values()'() { return Collection.of(this.#list().map(([, value]) => value)); }
  'entrySet()'() { return Collection.of(this.#list().map(pair => new MapEntry(pair))); }
  'toString()'() { return `{${[...this.entrySet()].join(', ')}}`; }
  'equals(Object)'(other) {
    return other instanceof HashMap && other.size() == this.size() &&
        [...this.#pairs.values()].every(
            ([key, value]) => other.containsKey(key) && areEqual(value, other.get(key)));
  }
}
expose(HashMap, 'HashMap');

Object.assign(ladle, {ArrayList, HashMap});
