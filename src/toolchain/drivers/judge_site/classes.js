// The classes that LeetCode gives a JavaScript file: its nodes, and the queues of datastructures-js.
// This is a script, not a module, so that each warm run gets classes of its own, in its own context.
(source) => {
  'use strict';

  class ListNode {
    constructor(val = 0, next = null) {
      this.val = val;
      this.next = next;
    }
  }

  class TreeNode {
    constructor(val = 0, left = null, right = null) {
      this.val = val;
      this.left = left;
      this.right = right;
    }
  }

  const orNull = (value) => (value === undefined ? null : value);

  /** Takes a function that compares, or `{ compare }` as before version 6. */
  class PriorityQueue {
    constructor(order, values = []) {
      this.compare = typeof order === 'function' ? order : order && order.compare;
      if (!this.compare) throw new Error('a PriorityQueue needs a function that compares');
      this.heap = [];
      for (const value of values) this.enqueue(value);
    }

    static fromArray(values, order) {
      return new this(order, values);
    }

    enqueue(value) {
      const { heap, compare } = this;
      let at = heap.length;
      for (; at > 0 && compare(heap[(at - 1) >> 1], value) > 0; at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
      heap[at] = value;
      return this;
    }

    dequeue() {
      const { heap, compare } = this;
      if (heap.length <= 1) return orNull(heap.pop());
      const [first, last] = [heap[0], heap.pop()];
      let at = 0;
      for (let child = 1; child < heap.length; at = child, child = 2 * at + 1) {
        if (child + 1 < heap.length && compare(heap[child], heap[child + 1]) > 0) child++;
        if (!(compare(last, heap[child]) > 0)) break;
        heap[at] = heap[child];
      }
      heap[at] = last;
      return first;
    }

    remove(isUnwanted) {
      const [all, removed] = [this.toArray(), []];
      this.heap = [];
      // A sorted list is a heap already.
      for (const value of all) (isUnwanted(value) ? removed : this.heap).push(value);
      return removed;
    }

    push(...values) { return this.enqueue(...values); }
    pop() { return this.dequeue(); }
    front() { return orNull(this.heap[0]); }
    back() { return this.isEmpty() ? null : this.heap.reduce((a, b) => (this.compare(b, a) > 0 ? b : a)); }
    contains(isWanted) { return this.heap.some((value) => isWanted(value)); }
    size() { return this.heap.length; }
    isEmpty() { return this.heap.length === 0; }
    clear() { this.heap = []; }
    toArray() { return this.heap.slice().sort(this.compare); }
    * [Symbol.iterator]() { while (!this.isEmpty()) yield this.dequeue(); }
  }

  /**
   * Before version 6, these two queues gave `{ priority, element }` in place of a value. Where a file makes
   * and fills them alike in both versions, only the way that it reads them shows which it is for.
   */
  const readsElements = /\.(dequeue|front|back)\(\)\s*\??\.(element|priority)\b|\{[^{}]*\belement\b[^{}]*\}\s*=[^;\n]*\.(dequeue|front|back)\(/.test(source);

  const orderedBy = (sign) => class extends PriorityQueue {
    constructor(options, values = []) {
      const { compare, priority } = Object(options);
      super(compare || ((a, b) => {
        const [x, y] = [this.keyOf(a), this.keyOf(b)];
        return x < y ? -sign : x > y ? sign : 0;
      }));
      this.keyOf = typeof options === 'function' ? options : (value) => value;
      this.priorityOf = priority || (readsElements && !options ? (value) => value : undefined);
      this.mayTakePriorities = !options;
      for (const value of values) this.enqueue(value);
    }

    enqueue(element, priority) {
      if (!this.priorityOf && !(this.mayTakePriorities && priority !== undefined)) return super.enqueue(element);
      if (this.isEmpty()) this.keyOf = (item) => item.priority;
      return super.enqueue({ priority: priority === undefined ? this.priorityOf(element) : priority, element });
    }
  };

  class Deque {
    constructor(values = []) {
      this.clear();
      for (const value of values) this.pushBack(value);
    }

    static fromArray(values) {
      return new this(values);
    }

    /** The items are `before` from its end to its start, and then `after`. */
    clear() {
      this.before = [];
      this.after = [];
    }

    /** Moves half of the items to an end that has run out, so that taking from both ends stays quick. */
    fill(end, other) {
      if (this[end].length === 0) this[end] = this[other].splice(0, (this[other].length + 1) >> 1).reverse();
      return this[end];
    }

    pushFront(value) { this.before.push(value); return this; }
    pushBack(value) { this.after.push(value); return this; }
    popFront() { return orNull(this.fill('before', 'after').pop()); }
    popBack() { return orNull(this.fill('after', 'before').pop()); }
    front() { return orNull(this.before.length > 0 ? this.before[this.before.length - 1] : this.after[0]); }
    back() { return orNull(this.after.length > 0 ? this.after[this.after.length - 1] : this.before[0]); }
    size() { return this.before.length + this.after.length; }
    isEmpty() { return this.size() === 0; }
    toArray() { return this.before.slice().reverse().concat(this.after); }
    clone() { return new this.constructor(this.toArray()); }
  }

  class Queue extends Deque {
    enqueue(value) { return this.pushBack(value); }
    push(value) { return this.pushBack(value); }
    dequeue() { return this.popFront(); }
    pop() { return this.popFront(); }
  }

  return { List: Array, ListNode, TreeNode, PriorityQueue, MinPriorityQueue: orderedBy(1), MaxPriorityQueue: orderedBy(-1), Queue, Deque };
};
