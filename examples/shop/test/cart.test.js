import assert from "node:assert/strict";
import { test } from "node:test";
import { total } from "../src/cart.js";

test("the total counts every item", () => {
  assert.equal(total([{ price: 250, count: 2 }]), 500);
});
