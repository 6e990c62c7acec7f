package licet.policy.reasoner;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import licet.policy.model.Refusal;
import licet.policy.vocabulary.Vocabulary;
import org.semanticweb.owlapi.reasoner.OWLReasonerFactory;

/** Loads a reasoner's factory from a user's jars. Licet's own classes come first, so that both share one OWL API. */
final class PlugIn {
    private PlugIn() {}

    static Reasoner load(String className, List<Path> jars, Vocabulary vocabulary, Duration timeLimit) {
        String place = "reasoner " + Refusal.quote(className);
        ClassLoader loader = new URLClassLoader(urls(jars), PlugIn.class.getClassLoader());
        try {
            Class<?> type = Class.forName(className, false, loader);
            if (!OWLReasonerFactory.class.isAssignableFrom(type)) {
                throw new Refusal(place, "the class is not an OWLReasonerFactory");
            }
            OWLReasonerFactory factory =
                    type.asSubclass(OWLReasonerFactory.class).getConstructor().newInstance();
            OwlReasoner reasoner = new OwlReasoner(className, factory::createReasoner, vocabulary, timeLimit);
            reasoner.start();
            return reasoner;
        } catch (ClassNotFoundException e) {
            throw new Refusal(
                    place,
                    "no such reasoner; use compiled, hermit, or the class of an OWLReasonerFactory in a --reasoner-jar");
        } catch (NoClassDefFoundError e) {
            throw new Refusal(
                    place, "it needs " + e.getMessage() + "; add the jar of that library with --reasoner-jar");
        } catch (Refusal e) {
            throw e;
        } catch (ReflectiveOperationException | LinkageError | RuntimeException e) {
            throw new Refusal(
                    place,
                    "it cannot start on this vocabulary with version 5 of the OWL API: "
                            + Objects.requireNonNullElse(e.getCause(), e));
        }
    }

    private static URL[] urls(List<Path> jars) {
        List<URL> urls = new ArrayList<>();
        for (Path path : jars) {
            if (!Files.exists(path)) {
                throw new Refusal(path.toString(), "no such jar or folder");
            }
            try (Stream<Path> files = Files.isDirectory(path)
                    ? Files.list(path).filter(file -> file.toString().endsWith(".jar"))
                    : Stream.of(path)) {
                for (Path jar : files.sorted().toList()) {
                    urls.add(jar.toUri().toURL());
                }
            } catch (IOException e) {
                throw new Refusal(path.toString(), "cannot be read: " + e);
            }
        }
        return urls.toArray(new URL[0]);
    }
}
