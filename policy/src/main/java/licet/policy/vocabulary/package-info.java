/** The classes that policies name: how they are spelled, loaded and arranged. */
@NullMarked
package licet.policy.vocabulary;

import org.jspecify.annotations.NullMarked;
