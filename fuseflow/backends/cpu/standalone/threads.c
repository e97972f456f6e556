/* Starts and ends the workers of threads.py. Handles with the same number of threads share them, as Sessions do. */

enum { WORKER_STACK_BYTES = 8 << 20 }; /* glibc's usual size; other C libraries give far less */

struct pool {
    _Alignas(8 * LINE) int64_t words[SHARED_RECORDS + LINE * MAX_THREADS];
    sem_t locks[MAX_THREADS];
    pthread_t workers[MAX_THREADS];
    int threads, users, worker_count;
    bool is_started;
    struct pool *next;
};

static struct pool *pools;
static pthread_mutex_t pools_lock = PTHREAD_MUTEX_INITIALIZER;

/* A wait with a limit is only ever a nap. */
static int acquire(sem_t *lock, int64_t microseconds, int unused) {
    (void)unused;
    if (microseconds >= 0)
        return nanosleep(&(struct timespec){0, 1000 * microseconds}, NULL);
    while (sem_wait(lock) && errno == EINTR) {}
    return 0;
}

static void *live(void *record) {
    WORK(record);
    return NULL;
}

static int64_t *record_of(struct pool *pool, int thread) { return pool->words + SHARED_RECORDS + LINE * thread; }

static void forget_workers(struct pool *pool) {
    memset(pool->words, 0, sizeof pool->words);
    pool->words[SHARED_THREADS] = 1;
    pool->worker_count = 0;
    pool->is_started = pool->threads == 1;
}

static void lock_pools(void) { pthread_mutex_lock(&pools_lock); }

static void unlock_pools(void) { pthread_mutex_unlock(&pools_lock); }

static void after_fork_in_child(void) {
    for (struct pool *pool = pools; pool; pool = pool->next)
        forget_workers(pool);
    unlock_pools();
}

static void watch_forks(void) { pthread_atfork(lock_pools, unlock_pools, after_fork_in_child); }

/* NULL if there is no memory for it. */
static struct pool *join_pool(int threads) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    lock_pools();
    struct pool *pool = pools;
    while (pool && pool->threads != threads)
        pool = pool->next;
    if (!pool && (pool = aligned_alloc(_Alignof(struct pool), sizeof *pool))) {
        pool->threads = threads;
        pool->users = 0;
        pool->next = pools;
        forget_workers(pools = pool);
    }
    if (pool)
        pool->users++;
    unlock_pools();
    return pool;
}

/* If a worker cannot be had, the others take its blocks. Signals are left to the program's own threads. */
static void add_workers(struct pool *pool) {
    pool->words[SHARED_THREADS] = pool->threads;
    pool->words[SHARED_ACQUIRE] = (intptr_t)acquire;
    pool->words[SHARED_RELEASE] = (intptr_t)sem_post;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WORKER_STACK_BYTES);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    for (int thread = 1; thread < pool->threads; thread++) {
        int64_t *record = record_of(pool, thread);
        sem_init(&pool->locks[thread], 0, 0);
        record[OWN_LOCK] = (intptr_t)&pool->locks[thread];
        record[OWN_POOL] = (intptr_t)pool->words;
        record[OWN_NUMBER] = thread;
        pool->worker_count += !pthread_create(&pool->workers[pool->worker_count], &attributes, live, record);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
}

static void start_workers(struct pool *pool) {
    if (__atomic_load_n(&pool->is_started, __ATOMIC_ACQUIRE))
        return;
    lock_pools();
    if (!pool->is_started)
        add_workers(pool);
    __atomic_store_n(&pool->is_started, true, __ATOMIC_RELEASE);
    unlock_pools();
}

/* It wakes them as a kernel would. */
static void end_workers(struct pool *pool) {
    __atomic_store_n(&pool->words[SHARED_CLOSING], 1, __ATOMIC_SEQ_CST);
    __atomic_add_fetch(&pool->words[SHARED_EPOCH], 1, __ATOMIC_SEQ_CST);
    for (int thread = 1; thread < pool->threads; thread++)
        if (__atomic_exchange_n(&record_of(pool, thread)[OWN_ASLEEP], 0, __ATOMIC_SEQ_CST))
            sem_post(&pool->locks[thread]);
    for (int i = 0; i < pool->worker_count; i++)
        pthread_join(pool->workers[i], NULL);
}

static void leave_pool(struct pool *pool) {
    lock_pools();
    if (!--pool->users) {
        struct pool **link = &pools;
        while (*link != pool)
            link = &(*link)->next;
        *link = pool->next;
        end_workers(pool);
        free(pool);
    }
    unlock_pools();
}
