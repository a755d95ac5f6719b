// Without a validator, Swagger UI sends the API's description nowhere.
SwaggerUIBundle({ url: "openapi.json", dom_id: "#console", deepLinking: true, validatorUrl: null });
