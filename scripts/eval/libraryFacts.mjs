// What both the API and its tasks know.

export const API_KEY = 'harbour-key';
export const COVER_TEXT = 'A lighthouse at dusk';
