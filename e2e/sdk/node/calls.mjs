// What every call asks for. See calls_test.go.
export const model = "gpt-4.1-mini";
export const tool = { name: "look_up", parameters: { type: "object", properties: { item: { type: "string" } } } };
