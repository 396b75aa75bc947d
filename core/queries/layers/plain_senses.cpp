#include "core/queries/layers/plain_senses.h"

#include <map>

#include "core/base/strings.h"
#include "core/text/corpus.h"

namespace lexiscope {

std::vector<SenseExample> senseExamples(std::string_view word) {
    // Each line has a word, a sense and a sentence, between tabs.
    static const std::string file(readCorpus(dataFolder() / "senses.txt").text);
    std::vector<SenseExample> examples;
    for (const std::string_view line : split(file, '\n')) {
        const std::vector<std::string_view> fields = split(line, '\t');
        if (fields.size() == 3 && qString(fields[0]).compare(qString(word), Qt::CaseInsensitive) == 0)
            examples.push_back({std::string(fields[1]), std::string(fields[2])});
    }
    return examples;
}

std::string plainSupersense(const std::string& label) {
    static const std::map<std::string, std::string> names{{"noun.Tops", "a general kind"},
                                                          {"noun.act", "an action"},
                                                          {"noun.animal", "an animal"},
                                                          {"noun.artifact", "a made thing"},
                                                          {"noun.attribute", "a quality"},
                                                          {"noun.body", "a body part"},
                                                          {"noun.cognition", "an idea"},
                                                          {"noun.communication", "a message"},
                                                          {"noun.event", "an event"},
                                                          {"noun.feeling", "a feeling"},
                                                          {"noun.food", "food or drink"},
                                                          {"noun.group", "a group"},
                                                          {"noun.location", "a place"},
                                                          {"noun.motive", "a motive"},
                                                          {"noun.object", "a natural thing"},
                                                          {"noun.person", "a person"},
                                                          {"noun.phenomenon", "a phenomenon"},
                                                          {"noun.plant", "a plant"},
                                                          {"noun.possession", "money or property"},
                                                          {"noun.process", "a process"},
                                                          {"noun.quantity", "an amount"},
                                                          {"noun.relation", "a relation"},
                                                          {"noun.shape", "a shape"},
                                                          {"noun.state", "a state"},
                                                          {"noun.substance", "a substance"},
                                                          {"noun.time", "a time"},
                                                          {"verb.body", "to care for the body"},
                                                          {"verb.change", "to change"},
                                                          {"verb.cognition", "to think"},
                                                          {"verb.communication", "to tell"},
                                                          {"verb.competition", "to compete"},
                                                          {"verb.consumption", "to consume"},
                                                          {"verb.contact", "to touch"},
                                                          {"verb.creation", "to make or perform"},
                                                          {"verb.emotion", "to feel"},
                                                          {"verb.motion", "to move"},
                                                          {"verb.perception", "to perceive"},
                                                          {"verb.possession", "to own or trade"},
                                                          {"verb.social", "to act with others"},
                                                          {"verb.stative", "to be"},
                                                          {"verb.weather", "of the weather"},
                                                          {"adj.all", "an adjective"},
                                                          {"adj.pert", "a relating adjective"},
                                                          {"adj.ppl", "a participle"},
                                                          {"adv.all", "an adverb"}};
    const auto found = names.find(label);
    return found != names.end() ? found->second : label;
}

}  // namespace lexiscope
