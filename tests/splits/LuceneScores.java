import java.nio.file.*;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.search.*;
import org.apache.lucene.search.similarities.BM25Similarity;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.QueryBuilder;

/** Given a file of posts and one of comma-separated lexica, prints "lexicon post score" for each match. */
public class LuceneScores {
    public static void main(String[] files) throws Exception {
        var directory = new ByteBuffersDirectory();
        var analyzer = new StandardAnalyzer();
        try (var writer = new IndexWriter(directory, new IndexWriterConfig(analyzer))) {
            for (String post : Files.readAllLines(Path.of(files[0]))) {
                var document = new Document();
                document.add(new TextField("text", post, Field.Store.NO));
                writer.addDocument(document);
            }
        }
        var searcher = new IndexSearcher(DirectoryReader.open(directory));
        searcher.setSimilarity(new BM25Similarity(0.9f, 0.4f));
        int number = 0;
        for (String lexicon : Files.readAllLines(Path.of(files[1]))) {
            var query = new BooleanQuery.Builder();
            for (String term : lexicon.split(",")) {
                query.add(new QueryBuilder(analyzer).createPhraseQuery("text", term), BooleanClause.Occur.SHOULD);
            }
            for (var hit : searcher.search(query.build(), 1_000_000).scoreDocs) {
                System.out.println(number + " " + hit.doc + " " + hit.score);
            }
            number++;
        }
    }
}
