/** The price of everything in the cart, in cents. */
export function total(items) {
  return items.reduce((sum, item) => sum + item.price * item.count, 0);
}
