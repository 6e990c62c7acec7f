package licet.formats.csv;

import java.util.regex.Pattern;

/**
 * Keeps a spreadsheet from running a cell's text as a formula, in a way that can be undone.
 *
 * <p>An apostrophe before a cell makes it text. But a spreadsheet that expects another delimiter, as Excel expects
 * semicolons in much of Europe, ignores a cell's quotes and splits it at each semicolon, tab or line break. Then each
 * piece that could be a formula needs an apostrophe too. Such a cell starts with an apostrophe and a space, as in
 * {@code ' a;'=1+1;}. Without that mark it could not be told from text that has those apostrophes by itself, which
 * earlier exports and users' own files hold unchanged.
 */
public final class FormulaGuard {
    private static final String MARK = "' ";
    private static final String FORMULA_STARTS = "=+-@";

    /** A spreadsheet may drop spaces and quotes from the start of a piece. */
    private static final String FORMULA = "[ \"]*+[=+\\-@]";

    private static final String SPLIT = "[;\\t\\r\\n]";
    private static final Pattern FORMULA_WITHIN = Pattern.compile("(?:" + SPLIT + "|^ )" + FORMULA);
    private static final Pattern TO_GUARD = Pattern.compile("(" + SPLIT + ")(?='|" + FORMULA + ")");
    private static final Pattern GUARDED = Pattern.compile("(" + SPLIT + ")'");

    private FormulaGuard() {}

    /** Whether a spreadsheet could take the text, or a piece of it, for a formula. */
    public static boolean holdsFormula(String text) {
        return (!text.isEmpty() && FORMULA_STARTS.indexOf(text.charAt(0)) >= 0)
                || FORMULA_WITHIN.matcher(text).find();
    }

    /** The cell that stands for a text. */
    public static String guard(String text) {
        if (FORMULA_WITHIN.matcher(text).find()) {
            return MARK + TO_GUARD.matcher(text).replaceAll("$1'");
        }
        return needsApostrophe(text) ? "'" + text : text;
    }

    /** The text that a cell stands for. An apostrophe that no export would have written is part of the text. */
    static String unguard(String cell) {
        if (cell.startsWith(MARK)) {
            String text = GUARDED.matcher(cell.substring(MARK.length())).replaceAll("$1");
            return guard(text).equals(cell) ? text : cell;
        }
        return cell.startsWith("'") && needsApostrophe(cell.substring(1)) ? cell.substring(1) : cell;
    }

    /** Whether the text would be read as a formula, as guarded, or as a database's null. */
    private static boolean needsApostrophe(String text) {
        return !text.isEmpty() && ((FORMULA_STARTS + "'").indexOf(text.charAt(0)) >= 0 || isNull(text));
    }

    static boolean isNull(String cell) {
        return cell.equals("NULL") || cell.equals("\\N");
    }
}
