from django.db import models


class Named(models.Model):
    name = models.CharField(max_length=80)

    class Meta:
        abstract = True
        ordering = ["name"]

    def __str__(self):
        return self.name


class Author(Named):
    pass


class Subject(Named):
    pass


class Book(Named):
    author = models.ForeignKey(Author, models.PROTECT)
    binding = models.CharField(max_length=4, choices={"soft": "Paperback", "hard": "Hardback"}, default="soft")
    subjects = models.ManyToManyField(Subject, blank=True)
    lendable = models.BooleanField(default=True)
    blurb = models.TextField(blank=True)
    sample = models.FileField(blank=True)


class Copy(models.Model):
    book = models.ForeignKey(Book, models.CASCADE)
    shelf = models.CharField(max_length=10)
