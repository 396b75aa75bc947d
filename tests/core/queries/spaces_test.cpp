#include <numeric>
#include <set>

#include "core/eval/word_query.h"
#include "core/queries/words/scores.h"
#include "core/queries/words/shuffled_control.h"
#include "core/queries/words/space_comparison.h"
#include "core/queries/words/word_group.h"
#include "core/queries/words/word_map.h"
#include "core/runs/models.h"
#include "core/runs/seed_twins.h"
#include "tests/support/samples.h"

namespace lexiscope::test {
namespace {

/// 300 words around six random directions, word i near direction i % 6.
DenseVectors sixGroups() {
    const DenseVectors centres(randomWeights(6, 24, 1), std::nullopt);
    const DenseVectors noise(randomWeights(300, 24, 2), std::nullopt);
    Vector values;
    for (WordId word = 0; word < 300; ++word) {
        Vector own = centres.vector(word % 6);
        addScaled(own, 0.5, noise.vector(word));
        values.insert(values.end(), own.begin(), own.end());
    }
    return {DenseVectors::store(noise.vocabulary(), values, 24), std::nullopt};
}

std::vector<float> placesOf(const WordMap& map) {
    std::vector<float> places;
    for (const Point point : map.points) places.insert(places.end(), {point.x, point.y});
    return places;
}

}  // namespace

class SpacesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theNeighbourGraphIsExact() {
        const DenseVectors vectors(randomWeights(700, 20, 3), std::nullopt);
        std::vector<WordId> words(700);
        std::iota(words.begin(), words.end(), 0);
        const NeighbourGraph graph = UnitRows(vectors, words).nearest(5);
        for (const WordId word : words) {
            for (size_t i = 0; const Neighbour& near : search(vectors, {{{word, 1}}, {}}, {5}).best)
                CHECK_NEAR(graph.of(word)[i++].distance, 1 - near.score, 1e-5);
        }
    }

    void layoutsKeepGroupsAndAreSeededCachedAndCancellable() {
        const DenseVectors vectors = sixGroups();
        const Scratch scratch;
        const double flat = neighboursPreserved(vectors, drawWordMap(vectors, vectors, {}));
        for (const MapKind kind : {MapKind::Tsne, MapKind::Umap}) {
            int frames = 0;
            const auto draw = [&](uint64_t seed, const Path& cache) {
                frames = 0;
                return drawWordMap(vectors, vectors, {.kind = kind, .seed = seed, .clusters = 6, .cache = cache}, {},
                                   {}, [&](const WordMap&) { ++frames; });
            };
            const WordMap map = draw(1, scratch / "cache");
            QVERIFY(frames > 10 && neighboursPreserved(vectors, map) > flat + 0.15);
            for (size_t i = 6; i < 300; ++i) QCOMPARE(map.clusters.at(i), map.clusters.at(i % 6));
            QCOMPARE(std::set(map.clusters.begin(), map.clusters.end()).size(), 6U);
            QVERIFY(placesOf(draw(1, scratch / "cache")) == placesOf(map) && frames == 0);
            QVERIFY(placesOf(draw(1, {})) == placesOf(map) && placesOf(draw(2, scratch / "cache")) != placesOf(map));
            int asked = 0;
            const Progress impatient{[](std::string_view, double) {}, [&] { return ++asked > 10; }};
            QVERIFY_THROWS_EXCEPTION(Cancelled, drawWordMap(vectors, vectors, {.kind = kind}, {}, impatient));
        }
    }

    void tinyAndDegenerateListsHaveFinitePlaces() {
        const auto vectors = vectorsOf({{"a", {1, 0}}, {"b", {1, 0}}, {"c", {1, 0}}, {"d", {0, 1}}, {"zero", {0, 0}}});
        for (const MapKind kind : {MapKind::Whole, MapKind::Tsne, MapKind::Umap}) {
            for (const Strings& list : {Strings{"a"}, {"a", "d"}, {"a", "b", "c"}, {"a", "b", "c", "d", "zero"}}) {
                const WordMap map = drawWordMap(*vectors, *vectors, {.kind = kind, .list = list, .clusters = 3});
                QVERIFY(std::ranges::all_of(placesOf(map), [](float place) { return std::isfinite(place); }));
            }
        }
    }

    void formulasAndListsFollowTheCosines() {
        const auto vectors = vectorsOf({{"she", {1, 0}}, {"he", {0, 2}}, {"queen", {4, 3}}, {"aunt", {12, 5}}});
        const WordMap map =
            drawWordMap(*vectors, *vectors,
                        {.kind = MapKind::Formulas, .list = {"queen", "nobody"}, .formulas = {"she - he", "he"}});
        CHECK_NEAR(map.points.at(0).x, 0.2 / std::sqrt(2), 1e-6);
        CHECK_NEAR(map.points.at(0).y, 0.6, 1e-6);
        CHECK_MENTIONS(map.warning, "nobody");
        const CosineMatrix found(*vectors, {*vectors, listedWords("she, he; queen\naunt, she")});
        CHECK_NEAR(found.cosines.at(2 * 4 + 3), 63 / 65.0, 1e-6);
        QVERIFY(found.oddOneOut() == 1U);
        const Scratch scratch;
        for (const std::string& saved : savedVariants("ice cream\ncrème\n"))
            CHECK_EQUAL(readWordList(scratch.write("list.txt", saved)), Strings{"ice cream", "crème"});
    }

    void swappedWordsChangeMostAndMoreThanSeedsDo() {
        Lab lab;
        const std::string text = topicText(4000);
        const Run first = lab.train(lab.request());
        const Run again = lab.train(lab.request({{"seed", 2}}));
        lab.corpus = lab.scratch.write(
            "swapped.txt",
            qString(text).replace("fruit3", "#").replace("tool7", "fruit3").replace("#", "tool7").toStdString());
        const Run second = lab.train(lab.request({{"dim", 24}}));
        const std::vector<Run> runs = listRuns(lab.workspace);
        QVERIFY(seedTwinOf(first, second, runs)->id == again.id && seedTwinOf(second, first, runs) == nullptr);

        const auto vectors = [&](const Run& run) { return loadAs<WordVectors>(lab.workspace, run); };
        const SpaceComparison found(*vectors(first), *vectors(second), vectors(again).get(), {9});
        CHECK_EQUAL((std::set{found.words[found.ranking[0]].name, found.words[found.ranking[1]].name}),
                    Strings{"fruit3", "tool7"});
        CHECK_MENTIONS(found.finding(), "held-out");
        QCOMPARE(found.meanChange(&SpaceComparison::Word::seedChange), 0);
        QCOMPARE(found.neighboursOf(found.ranking[0])[1].size(), 9U);
    }

    void aWordCountsAsChangedOnlyAgainstTheNoiseOfSampling() {
        Lab lab;
        const auto trainedOn = [&](const std::string& name, const std::string& text) {
            lab.corpus = lab.scratch.write(name, text);
            return lab.train(lab.request());
        };
        const Run first = trainedOn("first.txt", topicText(4000, 1));
        const std::string other = topicText(4000, 2);
        const auto changedIn = [&](const Run& second, ControlWanted wanted) {
            const ShuffledControl control(lab.workspace, first, second, wanted);
            return SpaceComparison(*loadAs<WordVectors>(lab.workspace, first),
                                   *loadAs<WordVectors>(lab.workspace, second), nullptr, {9}, control.spaces)
                .json(1);
        };
        const Run sample = trainedOn("sample.txt", other);
        CHECK_EQUAL(changedIn(sample, ControlWanted::IfQuick)["changed"], 0);
        CHECK_EQUAL(changedIn(sample, ControlWanted::Never)["changed"], nullptr);
        CHECK_EQUAL(changedIn(first, ControlWanted::Always)["changed"], nullptr);
        const Run planted = trainedOn(
            "planted.txt",
            qString(other).replace("fruit3", "#").replace("tool7", "fruit3").replace("#", "tool7").toStdString());
        CHECK_EQUAL(changedIn(planted, ControlWanted::IfQuick)["changed_words"].get<std::set<std::string>>(),
                    Strings{"fruit3", "tool7"});
    }

    void aHyphenatedWordIsNotASubtraction() {
        const auto vectors =
            vectorsOf({{"father", {1}}, {"in", {2}}, {"law", {3}}, {"man", {4}}, {"woman", {5}}, {"e-mail", {6}}});
        for (const char* query : {"father-in-law - man + woman", "man : father-in-law :: woman : ?", "father-in-law",
                                  "father-in-law + woman"})
            CHECK_REFUSED(parseWordQuery(*vectors, query), "“father-in-law” is not in the vocabulary");
        for (const char* query : {"father-man+woman", "father -man +woman", "e-mail-man+woman"})
            QVERIFY2(parseWordQuery(*vectors, query).analogy(), query);
    }

    void aRotatedSpaceAlignsAndARandomOneOnlyWhereItWasFitted() {
        const DenseVectors first(randomWeights(60, 20, 1), std::nullopt);
        Vector turned;
        for (WordId word = 0; word < 60; ++word) {
            const Vector own = first.vector(word);
            turned.insert(turned.end(), own.rbegin(), own.rend());
            turned.push_back(0);
        }
        const SpaceComparison same(
            first, DenseVectors(DenseVectors::store(first.vocabulary(), turned, 21), std::nullopt), nullptr, {});
        CHECK_NEAR(same.heldOutError, 0, 1e-5);
        QCOMPARE(same.meanChange(&SpaceComparison::Word::change), 0);
        const SpaceComparison other(first, DenseVectors(randomWeights(60, 20, 2), std::nullopt), nullptr, {});
        QVERIFY(other.fittedError < 0.6 && other.heldOutError > 0.8);
        CHECK_REFUSED(SpaceComparison(first, *vectorsOf({{"Katze", {1}}, {"Hund", {2}}}), nullptr, {}), "share no word",
                      "Katze");
    }

    void theScoreTableUsesOnlyCommonItems() {
        const Scratch scratch;
        std::string pairs;
        for (int i = 0; i < 40; ++i) pairs += fmt::format("w{}\tw{}\t{}\n", i, i + 1, i * 7 % 11);
        const auto wide = std::make_shared<DenseVectors>(randomWeights(41, 8, 1), std::nullopt);
        const auto narrow = std::make_shared<DenseVectors>(randomWeights(31, 8, 1), std::nullopt);
        const std::string source = scratch.write("pairs.tsv", pairs).string();
        const ScoreTable scores({{"wide", wide}, {"narrow", narrow}}, {source}, {});
        const ScoreTable::Set& set = scores.sets.at(0);
        QVERIFY(set.items == 40 && set.common == 30 && set.entries[0].covered == 40 && set.entries[1].covered == 30);
        const double alone = evaluateVectors(*narrow, {.kind = EvaluationRequest::Kind::Similarity, .source = source})
                                 .json.at("spearman");
        for (const ScoreTable::Entry& entry : set.entries) {
            CHECK_NEAR(entry.score.value_or(9), alone, 1e-9);
            // Fisher's interval for 30 pairs is about 0.7 wide.
            const Interval interval = entry.interval.value_or(Interval{});
            QVERIFY(interval.low < alone && alone < interval.high);
            CHECK_NEAR(interval.high - interval.low, 0.7, 0.15);
        }
    }
};

LEXISCOPE_SUITE(SpacesTest)

}  // namespace lexiscope::test

#include "spaces_test.moc"
