package licet.policy.vocabulary;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import licet.policy.model.Refusal;
import licet.policy.ontology.Syntax;

/** Finds and reads the files that {@code --vocabulary} names. */
final class VocabularyFiles {
    private static final int MAX_BYTES = 256 << 20;
    private static final Pattern ONTOLOGY_NAME =
            Pattern.compile("(?i).*\\.(?:owl|owx|ofn|omn|obo|rdfs?|skos|ttl|n3|nt|nq|trig|trix|jsonld|rj)");
    private static final Pattern PROSE_NAME = Pattern.compile("(?i).*(?:\\.(?:md|html?|bak)|~)");
    private static final Pattern ONTOLOGY_CONTENT = Pattern.compile(
            "www\\.w3\\.org/(?:2002/07/owl|2000/01/rdf-schema|2004/02/skos)|Ontology[(:]|format-version:");

    private VocabularyFiles() {}

    /** The content of each file, by path. In a folder, hidden files and those that hold no ontology are passed over. */
    static Map<Path, byte[]> read(List<Path> paths) {
        Map<Path, byte[]> files = new TreeMap<>();
        for (Path path : paths) {
            try {
                files.putAll(Files.isDirectory(path) ? folder(path) : Map.of(path, content(path)));
            } catch (UncheckedIOException e) {
                throw unreadable(path, requireNonNull(e.getCause()));
            } catch (IOException e) {
                throw unreadable(path, e);
            }
        }
        return files;
    }

    private static Map<Path, byte[]> folder(Path folder) throws IOException {
        Map<Path, byte[]> files = new TreeMap<>();
        try (Stream<Path> walk = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            for (Path file : walk.filter(Files::isRegularFile).toList()) {
                if (!isHidden(folder.relativize(file)) && isOntology(file)) {
                    files.put(file, content(file));
                }
            }
        }
        if (files.isEmpty()) {
            throw new Refusal(folder.toString(), "the folder has no OWL, RDFS or SKOS file");
        }
        return files;
    }

    private static boolean isHidden(Path relative) {
        return IntStream.range(0, relative.getNameCount())
                .anyMatch(i -> relative.getName(i).toString().startsWith("."));
    }

    /** A file that is named like an ontology counts as one, so that a damaged one is refused and not passed over. */
    private static boolean isOntology(Path file) throws IOException {
        String name = file.getFileName().toString();
        if (ONTOLOGY_NAME.matcher(name).matches()) {
            return true;
        }
        try (InputStream in = Files.newInputStream(file)) {
            String head = Syntax.decode(in.readNBytes(1 << 16));
            return !PROSE_NAME.matcher(name).matches()
                    && Syntax.of(head) != null
                    && ONTOLOGY_CONTENT.matcher(head).find();
        }
    }

    private static byte[] content(Path file) throws IOException {
        if (Files.size(file) > MAX_BYTES) {
            throw new Refusal(file.toString(), "larger than " + (MAX_BYTES >> 20) + " MiB");
        }
        return Files.readAllBytes(file);
    }

    private static Refusal unreadable(Path path, IOException e) {
        return new Refusal(
                path.toString(),
                e instanceof NoSuchFileException
                        ? "no such file or folder"
                        : e instanceof AccessDeniedException
                                ? "permission denied for " + e.getMessage()
                                : "cannot be read: " + e);
    }
}
