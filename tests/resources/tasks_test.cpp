#include "resources/derive/tasks.h"

#include "core/formats/task_file.h"
#include "core/text/builtin.h"
#include "resources/derive/phrases.h"
#include "tests/support/suite.h"

namespace lexiscope::test {

class BuiltinTasksTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theIllustratedWordIsFoundInItsRegularForms() {
        const derive::Synset synset = derive::parseSynset(
            "00001234 38 v 02 hurry 0 dash 1 000 | move fast; \"She hurried home\"; \"hurry, dash!\"");
        CHECK_EQUAL(synset.supersense, "verb.motion");
        const std::vector<derive::TaskRow> rows = derive::wordNetRows({synset});
        QCOMPARE(rows.size(), 3U);  // the second example has two such words
        CHECK_EQUAL(rows[2].written, "She\t_\nhurried\tverb.motion\nhome\t_\n\n");
    }

    void onlyWholeSentencesOfTheDictionaryBecomePairs() {
        const auto pairs = derive::sentencePairs(
            "Tür {f} | Mach die Tür zu! [ugs.]; Tür zu! | Gib jdm. die Tür. :: door | Shut the (front) door! [coll.] | "
            "Give sb. the door.");
        CHECK_EQUAL(pairs, std::vector<std::pair<std::string, std::string>>{{"Mach die Tür zu!", "Shut the door!"}});
    }

    void heldOutExamplesAreInNoTrainingText() {
        CHECK_EQUAL(derive::occurIn("x: A big, dog barks\nat night\n", {"a big dog", "barks at", "big cat", "Night."}),
                    std::vector{true, false, false, true});
        std::string training;
        for (const char* name : {"dictionary", "sentences", "prose"})
            training += readBuiltinCorpus(std::string("builtin:") + name).text;
        Strings heldOut;
        for (const Builtin& builtin : builtinTasks()) {
            const Dataset task = TaskFile(readBuiltinCorpus(builtin.source), Json::object()).task();
            QVERIFY2(task.examples.size() > (builtin.valid.empty() ? 500 : 10000) && task.warnings.empty(),
                     builtin.source.c_str());
            if (builtin.textDefaults.contains("paraphrases")) continue;  // single words, which any text has
            for (const Example& example : task.examples) {
                const std::string& english = example.second.empty() ? example.text : example.second;
                builtin.valid.empty() ? heldOut.push_back(english) : void(training += english + '\n');
            }
        }
        QCOMPARE(std::ranges::count(derive::occurIn(training, heldOut), true), 0);
    }
};

LEXISCOPE_SUITE(BuiltinTasksTest)

}  // namespace lexiscope::test

#include "tasks_test.moc"
