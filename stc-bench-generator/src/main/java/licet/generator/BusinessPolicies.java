package licet.generator;

import java.util.List;
import java.util.stream.IntStream;
import licet.policy.vocabulary.Spelling;

/** What the applications of a fitness tracker ask consent for. */
final class BusinessPolicies {
    /** {@code grants} has one value of each of the five dimensions. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and read for every event.
    record BusinessPolicy(String application, int[] grants) {}

    private static final List<List<String>> ROWS =
            """
            befit-tracker   svd:Location         svpr:Collect          svpu:Health        svr:Ours           svl:EU
            befit-tracker   svd:Health           svpr:Collect          svpu:Health        svr:Ours           svl:EU
            befit-tracker   svd:Activity         svpr:Update           svpu:Health        svr:Ours           svl:OurServers
            befit-tracker   svd:Computer         svpr:Collect          svpu:Admin         svr:Ours           svl:OurServers
            befit-coach     svd:Health           svpr:Derive           svpu:Health        svr:Ours           svl:EU
            befit-coach     svd:Activity         svpr:Derive           svpu:Current       svr:Ours           svl:EU
            befit-coach     svd:Derived          svpr:Query            svpu:Tailoring     svr:Ours           svl:OurServers
            befit-coach     svd:Health           svpr:Transfer         svpu:Health        svr:Same           svl:EU
            befit-coach     svd:Preference       svpr:Update           svpu:Custom        svr:Ours           svl:EU
            befit-social    svd:Location         svpr:OutgoingTransfer svpu:Communicate   svr:Public         spl:AnyLocation
            befit-social    svd:Social           svpr:Update           svpu:Communicate   svr:Ours           svl:EU
            befit-social    svd:PhysicalActivity svpr:Transfer         svpu:Gaming        svr:Same           svl:EULike
            befit-social    svd:Content          svpr:Copy             svpu:Communicate   svr:Public         svl:ThirdParty
            befit-research  svd:Health           svpr:Aggregate        svpu:Develop       svr:Same           svl:EULike
            befit-research  svd:Demographic      svpr:Derive           svpu:Develop       svr:Ours           svl:EU
            befit-research  spl:AnyData          svpr:Anonymize        svpu:Historical    svr:Ours           svl:OurServers
            befit-research  svd:Statistical      svpr:OutgoingTransfer svpu:Education     svr:OtherRecipient svl:EU
            befit-offers    svd:Location         svpr:Derive           svpu:Marketing     svr:Ours           svl:EU
            befit-offers    svd:Derived          svpr:Transfer         svpu:Marketing     svr:Unrelated      svl:OtherCountries
            befit-offers    svd:Activity         svpr:Tracking         svpu:Tailoring     svr:Ours           svl:OurServers
            befit-offers    svd:Physical         svpr:Query            svpu:AnyContact    svr:Same           svl:EU
            befit-billing   svd:Financial        svpr:Query            svpu:Payment       svr:Ours           svl:EU
            befit-billing   svd:Financial        svpr:Transfer         svpu:Payment       svr:Same           svl:ProcessorServers
            befit-billing   svd:Purchase         svpr:Archive          svpu:Finmgt        svr:Ours           svl:OurServers
            befit-shop      svd:Physical         svpr:OutgoingTransfer svpu:Delivery      svr:Delivery       svl:EU
            befit-shop      svd:Purchase         svpr:Derive           svpu:Sales         svr:Ours           svl:EU
            befit-shop      svd:Navigation       svpr:Collect          svpu:Browsing      svr:Ours           svl:InMemory
            befit-account   svd:UniqueId         svpr:Query            svpu:Login         svr:Ours           svl:OurServers
            befit-account   svd:Online           svpr:Update           svpu:AuxPurpose    svr:Ours           svl:EU
            befit-account   spl:AnyData          svpr:Copy             svpu:Admin         svr:Ours           svl:ControllerServers
            befit-support   svd:Content          svpr:Query            svpu:Feedback      svr:Same           svl:EULike
            befit-support   svd:Computer         svpr:Derive           svpu:Develop       svr:Ours           svl:OurServers
            befit-support   svd:TelecomActivity  svpr:Archive          svpu:Feedback      svr:Ours           svl:EU
            befit-news      svd:Online           svpr:Query            svpu:News          svr:Ours           svl:EU
            befit-news      svd:Preference       svpr:Derive           svpu:News          svr:Ours           svl:OurServers
            befit-news      svd:Online           svpr:Transfer         svpu:Charity       svr:OtherRecipient svl:EU
            """.lines().map(line -> List.of(line.split(" +", -1))).toList();

    static final int COUNT = ROWS.size();
    static final List<String> APPLICATIONS =
            ROWS.stream().map(row -> row.get(0)).distinct().toList();

    private BusinessPolicies() {}

    static List<BusinessPolicy> over(List<Dimension> dimensions) {
        return ROWS.stream()
                .map(row -> new BusinessPolicy(
                        row.get(0),
                        IntStream.range(0, dimensions.size())
                                .map(part -> dimensions.get(part).grantOf(Spelling.iri(row.get(part + 1))))
                                .toArray()))
                .toList();
    }
}
