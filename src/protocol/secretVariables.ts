/** A run's placeholders are filled from these variables alone, so that no run can ask for another. */
export const SECRET_VARIABLE_PREFIX = 'TILLER_SECRET_';
