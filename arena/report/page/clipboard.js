// This module copies a text for the person.

/** Return whether the browser let the text be copied. @param {string} text */
export async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A page that a classroom reaches over plain HTTP has no `navigator.clipboard`.
    const [field, focused] = [Object.assign(document.createElement("input"), { value: text, readOnly: true }), document.activeElement];
    field.style.position = "fixed";
    document.body.append(field);
    field.select();
    const isCopied = document.execCommand("copy");
    field.remove();
    if (focused instanceof HTMLElement) focused.focus();
    return isCopied;
  }
}
