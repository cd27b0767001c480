import { adminKey } from "../lib/api.js";
import { el } from "../lib/dom.js";
import { failure, field, form } from "../lib/widgets.js";

/** Asks for the admin key. @param {() => unknown} proceed */
export function signIn(proceed) {
  const input = el("input", {
    id: "admin-key",
    type: "password",
    autocomplete: "current-password",
    required: "required",
  });
  const submit = () => {
    adminKey.set(input.value.trim());
    proceed();
  };
  return form(
    "card stack sign-in",
    submit,
    el("h1", "", "Sign in"),
    el(
      "p",
      "muted",
      "Enter the ",
      el("code", "", "admin_key"),
      " from the configuration. It is kept until this tab closes.",
    ),
    adminKey.get() !== null && failure("The server did not accept that key."),
    field("Admin key", input),
    el("button", "primary", "Open the console"),
  );
}
