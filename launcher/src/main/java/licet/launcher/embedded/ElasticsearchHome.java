package licet.launcher.embedded;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.io.FileUtils;

/** Unpacks Elastic's server build, which lies among Licet's libraries. */
public final class ElasticsearchHome {
    private ElasticsearchHome() {}

    /** The server's home within the folder, unpacked unless it is there already. */
    public static Path in(Path folder) throws IOException {
        Path zip = zip();
        Path home = folder.resolve(zip.getFileName().toString().replaceFirst("\\.zip$", ""));
        if (Files.isDirectory(home)) {
            return home;
        }
        Path draft = folder.resolve("unpacking");
        FileUtils.deleteDirectory(draft.toFile());
        try (ZipFile archive = new ZipFile(zip.toFile())) {
            for (ZipEntry entry : archive.stream().toList()) {
                Path target = draft.resolve(entry.getName().replaceFirst("^[^/]*/", ""))
                        .normalize();
                if (!target.startsWith(draft)) {
                    throw new IOException(zip + " is not Elasticsearch's archive");
                }
                Files.createDirectories(entry.isDirectory() ? target : requireNonNull(target.getParent()));
                if (!entry.isDirectory()) {
                    try (InputStream in = archive.getInputStream(entry)) {
                        Files.copy(in, target);
                    }
                }
            }
        }
        return Files.move(draft, home, StandardCopyOption.ATOMIC_MOVE);
    }

    private static Path zip() throws IOException {
        URI code = URI.create(ElasticsearchHome.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString());
        Path libraries = Path.of(code).resolveSibling("lib");
        try (Stream<Path> files = Files.list(libraries)) {
            return files.filter(file -> file.getFileName().toString().matches("elasticsearch-[\\d.]+\\.zip"))
                    .max(Comparator.naturalOrder())
                    .orElseThrow(() -> new IOException(
                            libraries + " has no Elasticsearch archive; build Licet again, or give --elasticsearch"));
        }
    }
}
