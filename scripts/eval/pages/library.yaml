openapi: 3.0.3
info: { title: Harbour library, version: 1.0.0 }
servers: [{ url: /api }]
paths:
  /books:
    get:
      tags: [books]
      summary: List books
      parameters:
        - { name: genre, in: query, schema: { $ref: '#/components/schemas/Genre' } }
        - { name: limit, in: query, schema: { type: integer } }
        - { name: words, in: query, schema: { type: array, items: { type: string } } }
      responses:
        200: { description: The books }
    post:
      tags: [books]
      summary: Add a book
      requestBody: { $ref: '#/components/requestBodies/Book' }
      responses:
        201: { description: Added }
  /books/{id}:
    parameters: [{ $ref: '#/components/parameters/id' }]
    patch:
      tags: [books]
      summary: Change a book
      requestBody: { $ref: '#/components/requestBodies/Book' }
      responses:
        200: { description: Changed }
    delete:
      tags: [books]
      summary: Withdraw a book
      security: [{ key: [] }]
      responses:
        204: { description: Withdrawn }
  /books/{id}/cover:
    parameters: [{ $ref: '#/components/parameters/id' }]
    post:
      tags: [books]
      summary: Store a cover
      requestBody:
        content:
          multipart/form-data:
            schema:
              type: object
              properties:
                cover: { type: string, format: binary }
      responses:
        201: { description: Stored }
  /loans:
    post:
      tags: [loans]
      summary: Lend a book
      requestBody:
        content:
          application/x-www-form-urlencoded:
            schema:
              type: object
              required: [book, reader]
              properties:
                book: { type: integer }
                reader: { type: string }
                renewable: { type: boolean }
      responses:
        201: { description: Lent }
components:
  securitySchemes:
    key: { type: apiKey, in: header, name: X-Api-Key }
  parameters:
    id: { name: id, in: path, required: true, schema: { type: integer } }
  requestBodies:
    Book:
      required: true
      content:
        application/json:
          schema: { $ref: '#/components/schemas/Book' }
  schemas:
    Genre: { type: string, enum: [craft, novel, science] }
    Book:
      type: object
      properties:
        title: { type: string }
        genre: { $ref: '#/components/schemas/Genre' }
        copies: { type: integer }
