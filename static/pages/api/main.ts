/** The API page: Swagger UI, served from the package so that it works offline. */

import "../../components/masthead.ts";

const { classList } = document.documentElement;
const followTheme = () => classList.toggle("dark-mode", classList.contains("dark"));
addEventListener("displaychange", followTheme);
followTheme();

const showSwagger: (options: object) => void = Reflect.get(window, "SwaggerUIBundle");
showSwagger({
  url: "openapi.json",
  dom_id: "#swagger",
  deepLinking: true,
  tryItOutEnabled: true,
  displayRequestDuration: true,
  // Highlighting sixteen thousand numbers would freeze the page.
  syntaxHighlight: false,
  validatorUrl: null,
});
