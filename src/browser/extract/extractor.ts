import type { ExtractApi } from '../../protocol/extractApi';
import { JoinedBundle } from '../joinedBundle';
import type { PageDocument } from '../pageDocument';

/** Calls the extraction bundle. */
export class Extractor extends JoinedBundle<ExtractApi> {
  constructor(assetsDir: string) {
    super(assetsDir, 'extract');
  }

  /** The object id of the bytes of a `blob:` document, if they are still there. */
  async ownBlob(document: PageDocument): Promise<string | undefined> {
    return (await this.invoke(document, 'ownBlob')).objectId;
  }
}
