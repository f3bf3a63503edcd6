// What the browser keeps for a page. It may forbid that, or have no room.

/** What `useStorage()` gives, or null where the browser refuses. */
export function ifAllowed(useStorage) {
  try {
    return useStorage();
  } catch {
    return null;
  }
}

/** Read a value that the browser keeps, after setting it if one is given. */
export function remembered(key, value, storage = "localStorage") {
  return ifAllowed(() => {
    if (value !== undefined) window[storage].setItem(key, JSON.stringify(value));
    return JSON.parse(window[storage].getItem(key));
  });
}
