// Holds back clicks and forms until the page's modules have run, which is before DOMContentLoaded.
// Firefox shows the page meanwhile, and a button there would act without asking to confirm.

{
  const waiting = new AbortController();
  for (const name of ["click", "submit"]) {
    addEventListener(name, (event) => event.preventDefault(), { capture: true, signal: waiting.signal });
  }
  addEventListener("DOMContentLoaded", () => waiting.abort());
}
