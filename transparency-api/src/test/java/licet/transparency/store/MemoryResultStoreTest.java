package licet.transparency.store;

class MemoryResultStoreTest extends ResultStoreContract {
    private final MemoryResultStore store = new MemoryResultStore();

    @Override
    protected ResultStore store() {
        return store;
    }
}
