// For forms that show what would follow from them before they are sent.

/** Whether any of these fields differs from what the page came with. */
export const anyEdited = (fields) =>
  [...fields].some((field) =>
    field.type === "checkbox" ? field.checked !== field.defaultChecked : field.value !== field.defaultValue,
  );

/** A piece of a page, or "" if the server gave none, as when it asks for a login. */
export async function fetchHtml(address, options) {
  const reply = await fetch(address, options).catch(() => null);
  return reply?.ok && !reply.redirected ? reply.text() : "";
}
