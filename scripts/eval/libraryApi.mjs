// The API behind Swagger UI. pages/library.yaml describes it.
import express from 'express';
import { API_KEY, COVER_TEXT } from './libraryFacts.mjs';

const BOOKS = [
  { id: 11, title: 'Tides', genre: 'science', copies: 3 },
  { id: 27, title: 'Knots', genre: 'craft', copies: 1 },
  { id: 42, title: 'The Long Reach', genre: 'novel', copies: 2 },
];

export function libraryApi() {
  const library = { books: structuredClone(BOOKS), loans: [], covers: [], searches: [] };
  const router = express.Router();
  router.use(express.json(), express.urlencoded());

  router.param('id', (request, response, next, id) => {
    request.book = library.books.find((book) => book.id === Number(id));
    if (request.book) next();
    else response.status(404).json({ error: 'No such book' });
  });

  router.get('/books', (request, response) => {
    const { genre } = request.query;
    library.searches.push({ ...request.query });
    response.json(library.books.filter((book) => !genre || book.genre === genre));
  });

  router.post('/books', (request, response) => {
    const book = { id: 100 + library.books.length, ...request.body };
    library.books.push(book);
    response.status(201).json(book);
  });

  router.patch('/books/:id', (request, response) => {
    response.json(Object.assign(request.book, request.body));
  });

  router.delete('/books/:id', (request, response) => {
    if (request.get('x-api-key') !== API_KEY) return response.status(401).json({ error: 'A key is needed' });
    library.books = library.books.filter((book) => book !== request.book);
    response.status(204).end();
  });

  router.post('/books/:id/cover', express.text({ type: 'multipart/form-data' }), (request, response) => {
    const name = /filename="(.*?)"/.exec(request.body)?.[1];
    library.covers.push({ book: request.book.id, name, isWhole: request.body.includes(COVER_TEXT) });
    response.status(201).json({ stored: name });
  });

  router.post('/loans', (request, response) => {
    if (!/^\d+$/.test(request.body.book)) return response.status(422).json({ error: 'book must be an integer' });
    library.loans.push({ ...request.body });
    response.status(201).json(request.body);
  });

  return { router, library };
}
