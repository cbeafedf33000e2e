import { useEffect, useState } from 'preact/hooks';

const ARMING_MS = 600;

/** False at first: a press that was meant for what stood here a moment ago must not be a yes. */
export function useArming(): boolean {
  const [isArmed, setIsArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setIsArmed(true), ARMING_MS);
    return () => clearTimeout(timer);
  }, []);
  return isArmed;
}
