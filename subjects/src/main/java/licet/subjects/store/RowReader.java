package licet.subjects.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import licet.policy.model.Links;
import licet.runtime.auth.Secret;
import org.jspecify.annotations.Nullable;

/** Reads the rows of many subjects in the order of their keys, so that no block is read twice. Safe to share between threads. */
record RowReader(SubjectFiles files, Persons persons, Secret secret) {
    private static final int AT_ONCE = 1_024;

    /** Is given a subject, with their own or their person's row if one lists the policies. Without a row, only the history tells. */
    interface Visitor {
        void visit(String subject, @Nullable Row row);
    }

    /** Visits every subject who has a version. */
    void forEach(Visitor visitor) {
        // At most one subject waits here, until the next entry has shown whether they have a shared row.
        Queue<String> unlisted = new ArrayDeque<>();
        files.forEachValue(Keys.ROW, bytes -> {
            Row row = Row.read(bytes);
            String before = unlisted.poll();
            if (before != null) {
                visitor.visit(before, row.isShared() && row.ids().contains(before) ? persons.ifCurrent(row) : null);
            }
            if (!row.isListed()) {
                unlisted.add(row.subject());
            } else if (!row.isShared()) {
                visitor.visit(row.subject(), row);
            }
        });
        unlisted.forEach(last -> visitor.visit(last, null));
    }

    /** Visits some subjects once each. They need not have a version. */
    void forEach(Collection<String> subjects, Visitor visitor) {
        String[] distinct = new LinkedHashSet<>(subjects).toArray(String[]::new);
        String[] pseudonyms = new String[distinct.length];
        // Numbers sort several times as fast as strings. Each is the start of a pseudonym, and then its place.
        long[] order = new long[distinct.length];
        for (int i = 0; i < distinct.length; i++) {
            pseudonyms[i] = secret.pseudonym(persons.hasOwnMark(distinct[i]) ? distinct[i] : Links.folded(distinct[i]));
            order[i] = (Long.parseLong(pseudonyms[i], 0, 7, 16) << Integer.SIZE) | i;
        }
        Arrays.sort(order);
        for (List<Long> some : Lists.partition(Longs.asList(order), AT_ONCE)) {
            List<byte @Nullable []> rows = files.getAll(
                    Lists.transform(some, place -> (Keys.ROW + pseudonyms[place.intValue()]).getBytes(UTF_8)));
            for (int i = 0; i < some.size(); i++) {
                int place = some.get(i).intValue();
                byte[] stored = rows.get(i);
                Row own = stored == null ? null : Row.read(stored);
                visitor.visit(
                        distinct[place], own != null && own.isListed() ? own : persons.sharedRow(pseudonyms[place]));
            }
        }
    }
}
